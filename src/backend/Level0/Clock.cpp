#include "backend/Level0/Clock.h"

#include <algorithm>

namespace chip::backend::level0 {

constexpr int64_t nanosecondsPerSecond = 1'000'000'000;

/// A counter with more bits than this is cut short, which keeps the arithmetic within 64 bits.
constexpr uint32_t maxBits = 44;

static int64_t scale(int64_t value, int64_t numerator, int64_t denominator) {
  return static_cast<int64_t>(__int128{value} * numerator / std::max<int64_t>(denominator, 1));
}

Clock::Clock(const Description &description)
    : description(description), mask((uint64_t{1} << std::min(description.timestampBits, maxBits)) - 1),
      round(scale(mask + 1, nanosecondsPerSecond, description.ticksPerSecond)) {}

int64_t Clock::unwrap(uint64_t timestamp, Time earliest) const {
  int64_t least =
      anchorTicks + scale((earliest - *anchorTime).count(), description.ticksPerSecond, nanosecondsPerSecond);
  return least + ((timestamp - least) & mask);
}

void Clock::compareClocks() {
  uint64_t hostTimestamp = 0, timestamp = 0;
  Time earliest = now() - round / 2;
  ZE_CALL(zeDeviceGetGlobalTimestamps, description.device, &hostTimestamp, &timestamp);
  anchorTicks = anchorTime ? unwrap(timestamp, earliest) : timestamp & mask;
  anchorTime = now();
}

uint64_t Clock::nanoseconds(uint64_t timestamp, Time earliest) {
  std::lock_guard lock(mutex);
  // The two clocks drift apart.
  if (!anchorTime || now() - *anchorTime > round)
    compareClocks();
  // Timestamps from before the first comparison unwrap to negative ticks.
  constexpr int64_t origin = int64_t{1} << 60;
  return origin + scale(unwrap(timestamp, earliest), nanosecondsPerSecond, description.ticksPerSecond);
}

} // namespace chip::backend::level0
