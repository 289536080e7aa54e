#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif

__device__ int factor;
__device__ int scaled(int value) { return value * factor; }

static __device__ int result = 2;
static __global__ void compute(int value) { factor = value * result; }

[[maybe_unused]] static const bool launched = (compute<<<1, 1>>>(3), true);
