// Blocks whose threads together keep more across a barrier than a CPU thread's stack holds.
// PROFILES: pocl intel scheduler
#include "check.h"

constexpr int words = 4096, threads = 256, blocks = 6;

__global__ void keep(int *out, int step) {
  __shared__ int places[threads];
  int own[words], t = threadIdx.x;
  for (int i = 0; i < words; i++)
    own[i * step % words] = i + t + blockIdx.x;
  places[t] = 7 * t * step % words;
  __syncthreads();
  out[blockIdx.x * threads + t] = own[places[threads - 1 - t]];
}

int main() {
  DeviceArray<int> out(blocks * threads);
  for (int step : {1, 33}) {
    keep<<<blocks, threads>>>(out, step);
    std::vector<int> got = out.read();
    for (int i = 0; i < blocks * threads; i++)
      CHECK(got[i] == 7 * (threads - 1 - i % threads) + i % threads + i / threads);
  }
}
