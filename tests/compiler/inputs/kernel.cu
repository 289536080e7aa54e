// Compiles in both dialects. With SEPARATE, its device code needs that of factor.cu.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define cudaMemcpyFromSymbol hipMemcpyFromSymbol
#endif

#ifdef SEPARATE
extern __device__ int factor;
__device__ int scaled(int value);
#else
static __device__ int factor = 6;
static __device__ int scaled(int value) { return value * factor; }
#endif

// factor.cu has a variable and a kernel of these names too.
static __device__ int result;
static __global__ void compute(int value) { result = scaled(value) + factor; }

/// 6 * value + 6
extern "C" int onDevice(int value) {
  compute<<<1, 1>>>(value);
  return cudaMemcpyFromSymbol(&value, result, sizeof value) == 0 ? value : -1;
}
