// Where kernels leave the work that they start, for the host to run when they have ended. Freestanding.
#pragma once

#include <stdint.h>

namespace chip::abi {

/// A module's variable, in which the host puts the address of a LaunchQueue.
constexpr const char *launchQueueVariable = "__chip_launch_queue";
/// A kernel that reaches the queue counts as using the heap, and the manifest has an empty variable of its name with
/// this suffix.
constexpr const char *launcherSuffix = ".launches";

/// Followed by a kernel's parameters, or by a QueuedTransfer.
struct alignas(16) QueuedWork {
  enum : uint32_t { Copy = ~0u, Fill = Copy - 1 };
  /// One of those, or an index into the manifest's kernels.
  uint32_t kernel;
  /// Up to the next record.
  uint32_t bytes;
  uint32_t grid[3], block[3];
  uint64_t dynamicSharedBytes;
  /// Whether it follows all other work that its kernel starts.
  uint32_t isTail;
};

struct QueuedTransfer {
  /// A fill's `from` is its byte.
  uint64_t to, from, bytes;
};

/// Followed by room for `capacity` bytes of records, and for one more that takes what does not fit.
struct alignas(16) LaunchQueue {
  static constexpr uint32_t capacity = 16 << 20;
  /// More than the capacity if work was lost.
  uint32_t usedBytes;
};

} // namespace chip::abi
