#pragma once

#include <hip/hip_runtime_api.h>

// As in ROCm, these do nothing. Ranges for the trace come from roctx.h.
#define HIP_SCOPED_MARKER(name, group)
#define HIP_BEGIN_MARKER(name, group)
#define HIP_END_MARKER()
