// Stable arguments get a variant that the next run starts with, and changing ones a bounded number of compilations.
// RUN: cucc %s -o %t
// RUN: export CHIP_MODULE_CACHE_DIR=$PWD/cache CHIP_LOGLEVEL=debug
// RUN: count() { %S/../../../scripts/on intel-cpu ./%t "$1" 2>log; [[ $(grep -c "$2" log) == "$3" ]]; }
// RUN: count 100000 'compiled add' 2
// RUN: count 100000 'loaded .* from the cache' 2; not grep 'started\|specialising' log
// RUN: count 1 'compiled add' 1
// RUN: count 1 'compiled add' 0
// RUN: rm -r cache; count 1500 'compiled add' 3
// RUN: rm -r cache; CHIP_DISABLE=specialization count 100000 'compiled add' 1
// The policy for GPUs. The second run resumes the variant of each phase.
// RUN: export CHIP_DISABLE=block-mode
// RUN: rm -r cache; count 1 'compiled add' 2
// RUN: rm -r cache; count 1000 'compiled add' 4
// RUN: count 1000 'loaded .* from the cache' 4; not grep 'specialising' log
#include <cstring>
#include <string>

__global__ void add(int *totals, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    totals[i]++;
}

int main(int, char **arguments) {
  constexpr int launches = 3000, most = 40;
  int period = std::stoi(arguments[1]), *totals = nullptr, got[most] = {}, expected[most] = {};
  cudaMalloc(&totals, sizeof got);
  cudaMemset(totals, 0, sizeof got);
  for (int launch = 0; launch < launches; launch++) {
    int n = 1 + (launch / period + 20) % most;
    add<<<1, 32>>>(totals, n);
    for (int i = 0; i < n; i++)
      expected[i]++;
  }
  cudaMemcpy(got, totals, sizeof got, cudaMemcpyDeviceToHost);
  return memcmp(got, expected, sizeof got) != 0;
}
