#pragma once

#include "backend/OpenCL/Api.h"

namespace chip::backend::opencl {

/// The platforms of the ICD loader, then those of registered drivers that this loader does not look for.
/// Adds a line to `skipped` for each registered driver that cannot be used.
std::vector<cl_platform_id> findPlatforms(std::vector<std::string> &skipped);

} // namespace chip::backend::opencl
