#pragma once

#include "backend/Level0/Clock.h"

#include <deque>

namespace chip::backend::level0 {

/// An event that the host can see, with a place for the time at which it is signalled.
struct Event {
  Owned<ze_event_handle_t> handle;
  uint64_t *timestamp;
};

/// What everything made on one open device shares. Thread-safe.
class Session {
public:
  /// Works in the context `adopted`, unless that is null.
  Session(Description description, ze_context_handle_t adopted);

  Owned<void *> allocate(MemoryKind kind, size_t bytes) const;
  bool isDeviceMemory(const void *address) const;

  /// One that is not signalled.
  Event &takeEvent();
  /// No command may still refer to it.
  void giveBack(Event &event) noexcept;

  const Description description;
  const Owned<ze_context_handle_t> context;
  Clock clock;

private:
  struct Pool {
    Owned<ze_event_pool_handle_t> handle;
    Owned<void *> timestamps;
    uint32_t used = 0;
  };

  std::mutex mutex;
  std::deque<Pool> pools;
  std::deque<Event> events;
  std::vector<Event *> spare;
};

} // namespace chip::backend::level0
