// Sums an array with shuffles. Spare warps return before the barrier, and only one warp makes the last step.
#include <cstdio>
#include <numeric>

__device__ int warpSum(int value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  return value;
}

__global__ void sum(int *total, const int *values, unsigned n) {
  __shared__ int partial[32];
  unsigned first = blockIdx.x * blockDim.x, i = first + threadIdx.x, warp = threadIdx.x / 32;
  if (first + warp * 32 >= n)
    return;
  int value = warpSum(i < n ? values[i] : 0);
  if (threadIdx.x % 32 == 0)
    partial[warp] = value;
  __syncthreads();
  if (warp == 0) {
    bool filled = threadIdx.x < blockDim.x / 32 && first + threadIdx.x * 32 < n;
    value = warpSum(filled ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      atomicAdd(total, value);
  }
}

int main() {
  const int n = 10050;
  int *values;
  if (cudaMallocManaged(&values, (n + 1) * sizeof(int)) != cudaSuccess)
    return 1;
  std::iota(values, values + n + 1, 0);
  sum<<<(n + 255) / 256, 256>>>(values, values + 1, n);
  bool passed = cudaDeviceSynchronize() == cudaSuccess && values[0] == n * (n + 1) / 2;
  std::printf("1 + ... + %d = %d: %s\n", n, values[0], passed ? "PASSED" : "FAILED");
  cudaFree(values);
  return !passed;
}
