// Resident memory after one launch, and on the way to a million launches, events and allocations.
// `bare-opencl 1 resident` prints the first of these for the driver alone.
#include "../tests/support/Resident.h"
#include "../tests/support/check.h"

__global__ void increment(int *value, int by) { *value += by; }

int main() {
  constexpr int rounds = 1'000'000;
  DeviceArray<int> value(1);
  for (int round = 1; round <= rounds; round++) {
    void *memory;
    GPU(Event_t) event;
    CHECK_OK(GPU(Malloc)(&memory, 1 + round % 100'000));
    CHECK_OK(GPU(EventCreate)(&event));
    increment<<<1, 1>>>(value, 1);
    CHECK_OK(GPU(EventRecord)(event, nullptr));
    CHECK_OK(GPU(EventDestroy)(event));
    CHECK_OK(GPU(Free)(memory));
    if (round == 1 || round % (rounds / 4) == 0)
      std::printf("%d rounds, %ld kB resident\n", round, residentKilobytes());
  }
  CHECK(value.read()[0] == rounds);
}
