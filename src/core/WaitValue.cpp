// No driver has such a command, so a host call polls the value.
#include "core/Coherence.h"
#include "core/Region.h"
#include "core/Runtime.h"
#include "core/Transfers.h"

#include <thread>

namespace chip {
namespace {

Region regionOf(const WaitValueCommand &wait) {
  Region region(wait.address, {wait.valueBytes}, {});
  require(!region.pageable, "the pointer is not in memory that the runtime knows");
  require(reinterpret_cast<uintptr_t>(wait.address) % wait.valueBytes == 0, "the value is not aligned");
  return region;
}

uint64_t read(const Region &region, uint32_t bytes) {
  uint64_t value = 0;
  auto lease = region.leased ? region.owner->coherence().lend() : Coherence::Lease();
  if (!region.hostReaches)
    region.owner->copyNow(&value, region.address, bytes);
  else if (bytes == 4)
    value = __atomic_load_n(reinterpret_cast<const uint32_t *>(region.address), __ATOMIC_ACQUIRE);
  else
    value = __atomic_load_n(reinterpret_cast<const uint64_t *>(region.address), __ATOMIC_ACQUIRE);
  return value;
}

bool satisfied(const WaitValueCommand &wait, uint64_t value) {
  uint64_t mask = wait.valueBytes == 4 ? static_cast<uint32_t>(wait.mask) : wait.mask;
  value &= mask;
  switch (wait.comparison) {
  case WaitValueCommand::AtLeast: return value >= wait.value;
  case WaitValueCommand::Equal: return value == wait.value;
  case WaitValueCommand::And: return (value & wait.value) != 0;
  case WaitValueCommand::Nor: break;
  }
  return (~(value | wait.value) & mask) != 0;
}

} // namespace

void validateTransfer(const WaitValueCommand &wait) { regionOf(wait); }

void submitWait(Timeline &timeline, WaitValueCommand wait) {
  timeline.callOnHost([wait, region = regionOf(wait), &device = timeline.device()] {
    for (unsigned attempt = 0; device.health() == Status::Success && !Runtime::exiting(); attempt++) {
      uint64_t value = read(region, wait.valueBytes);
      // The host may be about to write it.
      if (region.leased)
        region.owner->coherence().reclaim(true);
      if (satisfied(wait, value))
        return;
      std::this_thread::sleep_for(std::chrono::microseconds(std::min(attempt, 200u)));
    }
  });
}

} // namespace chip
