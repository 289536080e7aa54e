// There are two times at which a call of a driver would hang or crash.
#pragma once

#include <atomic>

namespace chip {

enum class DriverState {
  Usable,
  /// In a child of fork(), which has none of the drivers' threads.
  Forked,
  /// Late in exit(), once the drivers' own exit handlers have begun.
  ShutDown,
};

extern std::atomic<DriverState> driverState;

[[noreturn]] void refuseDriverCall();

inline void requireDrivers() {
  if (driverState.load(std::memory_order_relaxed) != DriverState::Usable) [[unlikely]]
    refuseDriverCall();
}

} // namespace chip
