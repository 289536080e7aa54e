// Blocks that wait for later ones, as programs do whose whole grid fits on a GPU at once.
// PROFILES: pocl intel scheduler
#include "check.h"

constexpr int rounds = 5;

__device__ void meet(unsigned *arrivals, unsigned goal) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrivals, 1);
    while (*static_cast<volatile unsigned *>(arrivals) < goal) {
    }
    __threadfence();
  }
  __syncthreads();
}

/// Each round passes every block's values to the block before it.
__global__ void rotate(volatile int *values, unsigned *arrivals) {
  __shared__ int sums[256];
  int blocks = gridDim.x * gridDim.y, block = blockIdx.y * gridDim.x + blockIdx.x, t = threadIdx.x, size = blockDim.x;
  int own = 1000 * block + t;
  sums[size - 1 - t] = 0;
  for (int round = 0; round < rounds; round++) {
    values[block * size + t] = own;
    meet(arrivals, (2 * round + 1) * blocks);
    own = values[(block + 1) % blocks * size + t];
    sums[size - 1 - t] += own;
    meet(arrivals, (2 * round + 2) * blocks);
  }
  values[block * size + t] = sums[t];
}

/// Blocks finish from last to first, and wait with all their threads.
__global__ void countDown(volatile int *finished) {
  __shared__ int seen;
  int later = gridDim.x - 1 - blockIdx.x;
  do {
    __syncthreads();
    if (threadIdx.x == 0)
      seen = *finished;
    __syncthreads();
  } while (seen != later);
  if (threadIdx.x == 0)
    *finished = later + 1;
}

int main() {
  const int blocks = 24;
  for (int size : {32, 256}) {
    DeviceArray<int> values(blocks * size);
    DeviceArray<unsigned> arrivals(2);
    for (int launch = 0; launch < 2; launch++)
      rotate<<<dim3(blocks / 3, 3), size>>>(values, arrivals + launch);
    std::vector<int> got = values.read();
    for (int i = 0; i < blocks * size; i++) {
      int wanted = 0;
      for (int round = 1; round <= rounds; round++)
        wanted += 1000 * ((i / size + round) % blocks) + size - 1 - i % size;
      CHECK(got[i] == wanted);
    }
    DeviceArray<int> finished(1);
    countDown<<<blocks, size>>>(finished);
    CHECK(finished.read()[0] == blocks);
  }
}
