// RUN: cucc -g %s -o %t
// RUN: export CHIP_SANITIZE=memory CHIP_MODULE_CACHE_DIR=$PWD/cache
// RUN: for disabled in '' block-mode,generic-address-space; do
// RUN:   CHIP_DISABLE=$disabled %S/../../../scripts/on intel-cpu ./%t 2>log
// RUN:   FileCheck %s --implicit-check-not=illegal <log
// RUN: done
#include <cstdlib>

__device__ int table[4] = {1, 2, 3, 4};

__global__ void touch(int *out, const int *in, int outShift, int inShift, int fixedShift, int dynamicShift) {
  __shared__ int fixed[32];
  extern __shared__ int dynamic[];
  int t = threadIdx.x, last = blockIdx.x == 1 && t == 31;
  fixed[t + last * fixedShift] = table[t % 4];
  dynamic[t] = in[t + last * inShift];
  __syncthreads();
  out[t + last * outShift] = fixed[31 - t] + dynamic[t + last * dynamicShift];
}

static void expect(cudaError_t code, int outShift, int inShift, int fixedShift, int dynamicShift, bool freed = false) {
  int *out = nullptr, *in = nullptr;
  cudaMalloc(&out, 32 * sizeof(int));
  cudaMalloc(&in, 32 * sizeof(int));
  if (freed)
    cudaFree(in);
  touch<<<freed ? 1 : 2, freed ? 1 : 32, 32 * sizeof(int)>>>(out, in, outShift, inShift, fixedShift, dynamicShift);
  if (cudaDeviceSynchronize() != code)
    std::exit(1);
  cudaDeviceReset();
}

int main() {
  expect(cudaSuccess, 0, 0, 0, 0);
  // CHECK: kernel touch({{.*}}): block: [1,0,0], thread: [31,0,0]: illegal write of 4 bytes
  // CHECK-SAME: 0 bytes after the allocation of 128 bytes at {{.*}}sanitizer.cu:18)
  expect(cudaErrorIllegalAddress, 1, 0, 0, 0);
  // CHECK: illegal read of 4 bytes {{.*}} 8 bytes before the allocation of 128 bytes {{.*}}sanitizer.cu:16)
  expect(cudaErrorIllegalAddress, 0, -33, 0, 0);
  // Carried out, this one would crash a CPU device.
  // CHECK: illegal write of 4 bytes {{.*}} far from every allocation
  expect(cudaErrorIllegalAddress, 2'000'000'000, 0, 0, 0);
  // CHECK: illegal write of 4 bytes at offset 128 of a shared variable of 128 bytes ({{.*}}sanitizer.cu:15)
  expect(cudaErrorIllegalAddress, 0, 0, 1, 0);
  // CHECK: illegal read of 4 bytes at offset 132 of a shared variable of 128 bytes
  expect(cudaErrorIllegalAddress, 0, 0, 0, 2);
  // CHECK: illegal read of 4 bytes {{.*}} in the allocation of 128 bytes at {{.*}}, which has been freed
  expect(cudaErrorIllegalAddress, 0, 0, 0, 0, true);
}
