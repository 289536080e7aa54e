#pragma once

#include "backend/OpenCL/Memory.h"

namespace chip::backend::opencl {

/// Works on `adopted`, unless that is null.
std::unique_ptr<Queue> createQueue(const Description &description, cl_context context, Memory &memory, int priority,
                                   Owned<cl_command_queue> adopted);
std::shared_ptr<Gate> createGate(cl_context context);
std::shared_ptr<Signal> adoptSignal(cl_context context, cl_event event);

} // namespace chip::backend::opencl
