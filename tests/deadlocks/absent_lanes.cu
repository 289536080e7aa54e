// A full mask under a branch that only some lanes take, while the rest wait at a barrier.
// PROFILES: intel scheduler level0 limited
#include "check.h"

__global__ void sumEightLanes(unsigned *out) {
  __shared__ unsigned total;
  if (threadIdx.x < 8) {
    unsigned sum = threadIdx.x;
    for (int distance = 4; distance; distance /= 2)
      sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x == 0)
      total = sum;
  }
  __syncthreads();
  out[threadIdx.x] = total;
}

int main() {
  DeviceArray<unsigned> out(64);
  sumEightLanes<<<1, 64>>>(out);
  CHECK(out.read() == std::vector<unsigned>(64, 28));
}
