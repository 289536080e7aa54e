// The ordering model on every simulated device: alone, and then from several threads at once.
// usage: ordering [SEEDS]
#include "OrderingModel.h"
#include "Program.h"

#include <thread>

using namespace simulator;

/// As a program does that fills its next buffer meanwhile.
static void writeWhileKernelsRun() {
  unsigned *words;
  CHECK_OK(cudaMallocHost(&words, 256));
  words[0] = words[1] = 0;
  unsigned expected = 0;
  for (unsigned round = 2; round < 64; round++) {
    words[round] = round;
    launchMix(nullptr, words, words + round, 0);
    expected = expected * 31 + round;
  }
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(words[0] == expected && words[63] == 63);
  CHECK_OK(cudaFreeHost(words));
}

int main(int count, char **words) {
  unsigned seeds = count > 1 ? std::stoi(words[1]) : 12;
  constexpr int steps = 300;
  for (int device = 0; device < DeviceCount; device++) {
    CHECK_OK(cudaSetDevice(device));
    if (device != CoarseGpu)
      writeWhileKernelsRun();
    for (unsigned seed = 0; seed < seeds; seed++)
      CHECK(OrderingModel(seed, launchMix, true).run(steps) > steps / 10);
  }
  // The coarse GPU's host memory changes hands for all threads together, so it has only one.
  std::vector<std::jthread> threads;
  for (int device : {DiscreteGpu, DiscreteGpu, DiscreteGpu, CoarseGpu, AddressGpu, AddressGpu, Cpu, Cpu, Cpu})
    threads.emplace_back([=, first = threads.size() * seeds] {
      CHECK_OK(cudaSetDevice(device));
      for (unsigned seed = 0; seed < seeds / 4; seed++)
        OrderingModel(first + seed, launchMix, false).run(steps);
    });
}
