// Threads that wait for each other for ever end their kernel with an error.
#include "check.h"

__global__ void mismatchOperations(unsigned *out) {
  unsigned t = threadIdx.x;
  out[t] = t % 2 ? __ballot_sync(~0u, 1) : __shfl_sync(~0u, t, 0);
}

__global__ void pollBeforeBarrier(unsigned *out) {
  __shared__ volatile unsigned flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x == 40)
    while (!flag) {
    }
  __syncthreads();
  flag = 1;
  out[threadIdx.x] = 1;
}

__global__ void keepLock(unsigned *out) {
  __shared__ unsigned lock;
  if (threadIdx.x == 0)
    lock = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  out[threadIdx.x] = 1;
}

/// No deadlock: the wait is long, but another thread is working.
__global__ void pollForLong(unsigned *out) {
  __shared__ volatile unsigned flag, count;
  if (threadIdx.x == 0)
    flag = count = 0;
  __syncthreads();
  if (threadIdx.x == 63) {
    while (count < 20000)
      count = count + 1;
    flag = 1;
  }
  while (!flag) {
  }
  out[threadIdx.x] = count;
}

int main() {
  for (auto kernel : {mismatchOperations, pollBeforeBarrier, keepLock}) {
    unsigned *out = nullptr;
    CHECK_OK(cudaMalloc(&out, 64 * sizeof(unsigned)));
    kernel<<<2, 64>>>(out);
    CHECK_CODE(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
    CHECK_OK(cudaDeviceReset());
    (void)cudaGetLastError();
  }
  DeviceArray<unsigned> out(64);
  pollForLong<<<1, 64>>>(out);
  CHECK(out.read() == std::vector<unsigned>(64, 20000));
}
