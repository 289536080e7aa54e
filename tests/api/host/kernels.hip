// The code object that the host compiler's tests load.
#include <hip/hip_runtime.h>

__device__ int bias = 100;
texture<int, hipTextureType1D> table;

extern "C" __global__ void fill(char step, int *cells) {
  cells[blockIdx.x * blockDim.x + threadIdx.x] = bias + step * threadIdx.x;
}
extern "C" __global__ void look(int *cells) { cells[0] = tex1Dfetch(table, 1); }
