// The ordering model on a real device, alone and from several threads.
// usage: ordering [THREADS SECONDS], for a soak test that prints its resident memory as it goes.
// PROFILES: pocl intel level0 limited addresses
#include "OrderingModel.h"
#include "Resident.h"

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

__global__ void mix(unsigned *to, const unsigned *from, unsigned salt) { *to = *to * 31 + *from + salt; }

static void launchMix(cudaStream_t stream, unsigned *to, const unsigned *from, unsigned salt) {
  mix<<<1, 1, 0, stream>>>(to, from, salt);
}

static void aHeldStreamHoldsNothingElse() {
  static std::atomic<bool> released{false};
  DeviceArray<unsigned> words(std::vector<unsigned>{1, 2});
  cudaStream_t held, other;
  cudaEvent_t before, after;
  CHECK_OK(cudaStreamCreate(&held));
  CHECK_OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  CHECK_OK(cudaEventCreate(&before));
  CHECK_OK(cudaEventCreate(&after));
  CHECK_OK(cudaEventRecord(before, held));
  auto wait = [](cudaStream_t, cudaError_t, void *) {
    while (!released)
      std::this_thread::yield();
  };
  CHECK_OK(cudaStreamAddCallback(held, wait, nullptr, 0));
  CHECK_OK(cudaEventRecord(after, held));
  launchMix(other, words, words + 1, 4);
  CHECK_OK(cudaStreamSynchronize(other));
  float milliseconds = 0;
  CHECK_CODE(cudaStreamQuery(held), cudaErrorNotReady);
  CHECK_CODE(cudaEventElapsedTime(&milliseconds, before, after), cudaErrorNotReady);
  CHECK_OK(cudaStreamDestroy(held));
  CHECK_OK(cudaEventSynchronize(before));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  released = true;
  CHECK_OK(cudaEventSynchronize(after));
  CHECK_OK(cudaEventElapsedTime(&milliseconds, before, after));
  CHECK(milliseconds >= 15 && words.read()[0] == 37);
}

int main(int count, char **words) {
  int threadCount = count > 2 ? std::stoi(words[1]) : 3, seconds = count > 2 ? std::stoi(words[2]) : 0;
  std::atomic<unsigned> seed{0};
  while (seed < 8)
    CHECK(OrderingModel(seed++, launchMix, true).run(300) > 30);
  aHeldStreamHoldsNothingElse();

  std::atomic<bool> soaking{seconds > 0};
  std::vector<std::thread> threads(threadCount);
  for (auto &thread : threads)
    thread = std::thread([&] {
      do
        OrderingModel(seed++, launchMix, false).run(300);
      while (soaking);
    });
  for (int part = 1; soaking; soaking = part++ < 10) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100 * seconds));
    std::printf("%u programs, %ld kB resident\n", seed.load(), residentKilobytes());
  }
  for (auto &thread : threads)
    thread.join();
}
