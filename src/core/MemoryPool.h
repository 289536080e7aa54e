// Stream-ordered allocation. Nothing here waits for a device.
#pragma once

#include "core/Memory.h"

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace chip {

class Stream;
class Timeline;

class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
public:
  struct Usage {
    uint64_t reserved = 0, reservedPeak = 0, used = 0, usedPeak = 0;
  };

  /// The pool outlives destroy() until its last allocation is freed.
  static MemoryPool &create(Device &device);
  void destroy();
  static MemoryPool &defaultOf(Device &device);
  /// The pool of allocations that name none.
  static MemoryPool &currentOf(Device &device);
  void makeCurrent();
  /// Trims the device's default pool and destroys its others.
  static void resetAll(Device &device);

  explicit MemoryPool(Device &device) : owner(device) {}
  ~MemoryPool();
  Device &device() const { return owner; }
  /// From Handles<MemoryPool>.
  void *handle() const { return ownHandle; }

  void *allocate(Stream &stream, size_t bytes);
  /// The memory is free once `timeline`, if given, has run what it holds now.
  void takeBack(const Allocation &allocation, Timeline *timeline);
  /// Lets go of memory that is free while more than `keep` bytes are reserved.
  void trimTo(uint64_t keep);

  Usage usage();
  void resetPeak(uint64_t Usage::*peak);

  /// What stays reserved when freed memory is let go.
  std::atomic<uint64_t> releaseThreshold{0};
  /// Whether a stream may take what another has freed, once that one has got so far.
  std::atomic<bool> reusesOpportunistically{true};
  /// Permissions that the pool reports and has no use for.
  std::atomic<bool> mayFollowEvents{true}, mayAddDependencies{true};
  /// One bit for each device that has been given access.
  std::atomic<uint32_t> peers{0};
  /// Of the memory in use; 0 for none.
  std::atomic<uint64_t> sizeLimit{0};

private:
  struct Block {
    std::byte *address;
    Timeline *timeline;
    uint64_t sequence;

    bool free() const;
  };

  std::byte *reuse(Timeline &timeline, size_t bytes);

  Device &owner;
  void *ownHandle = nullptr;
  std::mutex mutex;
  /// By size.
  std::multimap<size_t, Block> freed;
  Usage counts;
  /// Set while there are allocations.
  std::shared_ptr<MemoryPool> self;
};

/// Frees any device allocation in the order of `stream`.
void releaseInOrder(Stream &stream, void *base);

} // namespace chip
