// A program that never waits must not pile up memory.
#include "Program.h"
#include "check.h"

#include <algorithm>

using namespace simulator;

namespace {

/// The most driver objects that are alive during `rounds` steps, each on top of unfinished work.
long peakObjects(int rounds, const std::function<void()> &step) {
  DeviceArray<unsigned> word(1);
  long before = liveObjects(), peak = 0;
  for (int round = 0; round < rounds; round++) {
    launchMix(nullptr, word, word, 0);
    step();
    peak = std::max(peak, liveObjects() - before);
  }
  CHECK_OK(cudaDeviceSynchronize());
  return peak;
}

} // namespace

int main() {
  std::vector<char> pageable(1 << 20);
  DeviceArray<char> target(pageable.size());
  // Four snapshots share a slab, and later slabs are larger.
  CHECK(peakObjects(500, [&] {
          CHECK_OK(cudaMemcpyAsync(target, pageable.data(), pageable.size(), cudaMemcpyHostToDevice));
        }) < 12);

  CHECK(peakObjects(8000, [] {
          cudaEvent_t event;
          CHECK_OK(cudaEventCreate(&event));
          CHECK_OK(cudaEventRecord(event));
          CHECK_OK(cudaEventDestroy(event));
        }) < 1100);

  CHECK(peakObjects(5000, [] {
          void *memory;
          CHECK_OK(cudaMallocAsync(&memory, 2 << 20, nullptr));
          CHECK_OK(cudaFreeAsync(memory, nullptr));
        }) < 12);
}
