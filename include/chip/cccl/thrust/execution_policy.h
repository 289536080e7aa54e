// HIP programs expect thrust::hip::par from this header.
#pragma once

#include_next <thrust/execution_policy.h>

#ifdef __HIPCC__
#include <thrust/system/hip/execution_policy.h>
#endif
