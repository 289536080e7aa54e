#pragma once

#include "backend/Level0/Description.h"

#include <chrono>

namespace chip::backend::level0 {

/// Turns a device's timestamps into times. They may have as few as 32 bits, and then wrap around within minutes, so
/// the host's clock says in which round one was taken. Thread-safe.
class Clock {
public:
  using Time = std::chrono::steady_clock::time_point;
  static Time now() { return std::chrono::steady_clock::now(); }

  explicit Clock(const Description &description);

  /// The earliest time to allow for a timestamp that is yet to be taken.
  Time earliestIfPending() const { return now() - round / 8; }
  /// The same for one that was taken a moment ago.
  Time earliestIfFresh() const { return now() - round + round / 8; }

  /// The first time from `earliest` on at which the device's counter showed `timestamp`.
  uint64_t nanoseconds(uint64_t timestamp, Time earliest);

private:
  int64_t unwrap(uint64_t timestamp, Time earliest) const;
  void compareClocks();

  const Description &description;
  uint64_t mask;
  std::chrono::nanoseconds round;

  std::mutex mutex;
  /// One moment on both clocks.
  std::optional<Time> anchorTime;
  int64_t anchorTicks = 0;
};

} // namespace chip::backend::level0
