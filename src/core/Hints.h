// What a program has said about an allocation. It is reported back, and changes no result.
#pragma once

#include "core/Memory.h"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

namespace chip {

struct PageAdvice {
  static constexpr int host = -1, nowhere = -2;

  bool readMostly = false, coarseGrain = false;
  int preferredLocation = nowhere, lastPrefetchLocation = nowhere;
  /// Bit 0 is the host, and bit 1 device 0.
  uint32_t accessedBy = 0;
};

/// Thread-safe.
class Hints {
public:
  /// Calls `use` with the advice of each run of pages that [address, address + bytes) touches.
  void forPages(const void *address, size_t bytes, const std::function<void(PageAdvice &)> &use);

  std::atomic<bool> synchronousCopies{false};

private:
  std::mutex mutex;
  /// By the number of each run's first page.
  std::map<uintptr_t, PageAdvice> runs{{0, {}}};
};

} // namespace chip
