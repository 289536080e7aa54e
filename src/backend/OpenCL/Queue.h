#pragma once

#include "backend/OpenCL/Memory.h"

namespace chip::backend::opencl {

std::unique_ptr<Queue> createQueue(const Description &description, cl_context context, Memory &memory, int priority);
std::shared_ptr<Gate> createGate(cl_context context);

} // namespace chip::backend::opencl
