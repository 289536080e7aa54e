// RUN: cucc -g %s -o %t
// RUN: export CHIP_SANITIZE=memory CHIP_MODULE_CACHE_DIR=$PWD/cache
// RUN: for disabled in '' block-mode,generic-address-space; do
// RUN:   CHIP_DISABLE=$disabled %S/../../../scripts/on intel-cpu ./%t 2>log
// RUN:   FileCheck %s --implicit-check-not=illegal <log
// RUN: done
#include <cstdlib>
#include <initializer_list>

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

__device__ int first[4], second[4];

__global__ void stray(int variableIndex, int heapIndex, bool freed) {
  first[variableIndex] = second[0];
  volatile int *block = static_cast<int *>(malloc(16));
  if (freed)
    free(const_cast<int *>(block));
  block[heapIndex] = 1;
}

static void finish(cudaError_t code) {
  if (cudaDeviceSynchronize() != code)
    std::exit(1);
  cudaDeviceReset();
}

static void expect(cudaError_t code, int outShift, int inShift, int fixedShift, int dynamicShift, bool freed = false) {
  int *out = nullptr, *in = nullptr;
  cudaMalloc(&out, 32 * sizeof(int));
  cudaMalloc(&in, 32 * sizeof(int));
  // A new allocation must not make the old pointer legal again.
  if (int *successor = nullptr; freed && cudaFree(in) == cudaSuccess)
    cudaMalloc(&successor, 32 * sizeof(int));
  touch<<<freed ? 1 : 2, freed ? 1 : 32, 32 * sizeof(int)>>>(out, in, outShift, inShift, fixedShift, dynamicShift);
  finish(code);
}

int main() {
  expect(cudaSuccess, 0, 0, 0, 0);
  // CHECK: kernel touch({{.*}}): block: [1,0,0], thread: [31,0,0]: illegal write of 4 bytes
  // CHECK-SAME: 0 bytes after the allocation of 128 bytes at {{.*}}sanitizer.cu:19)
  expect(cudaErrorIllegalAddress, 1, 0, 0, 0);
  // CHECK: illegal read of 4 bytes {{.*}} 8 bytes before the allocation of 128 bytes {{.*}}sanitizer.cu:17)
  expect(cudaErrorIllegalAddress, 0, -33, 0, 0);
  // Carried out, this one would crash a CPU device.
  // CHECK: illegal write of 4 bytes {{.*}} far from every allocation
  expect(cudaErrorIllegalAddress, 2'000'000'000, 0, 0, 0);
  // CHECK: illegal write of 4 bytes at offset 128 of a shared variable of 128 bytes ({{.*}}sanitizer.cu:16)
  expect(cudaErrorIllegalAddress, 0, 0, 1, 0);
  // CHECK: illegal read of 4 bytes at offset 132 of a shared variable of 128 bytes
  expect(cudaErrorIllegalAddress, 0, 0, 0, 2);
  // CHECK: illegal read of 4 bytes {{.*}} in the allocation of 128 bytes at {{.*}}, which has been freed
  expect(cudaErrorIllegalAddress, 0, 0, 0, 0, true);
  // With no room between them, this one would be in the second allocation.
  // CHECK: illegal write of 4 bytes {{.*}} 128 bytes after the allocation
  expect(cudaErrorIllegalAddress, 33, 0, 0, 0);

  stray<<<1, 1>>>(3, 3, false);
  finish(cudaSuccess);
  // CHECK: illegal write of 4 bytes at offset 16 of a device variable of 16 bytes
  stray<<<1, 1>>>(4, 3, false);
  finish(cudaErrorIllegalAddress);
  // CHECK-COUNT-2: illegal write of 4 bytes {{.*}} outside a block from malloc, or in one that has been freed
  for (bool freed : {false, true}) {
    stray<<<1, 1>>>(3, freed ? 0 : 4, freed);
    finish(cudaErrorIllegalAddress);
  }
}
