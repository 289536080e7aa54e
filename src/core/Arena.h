// Keeps one kind of a driver's memory for reuse, because drivers take up to a millisecond to allocate.
#pragma once

#include "backend/Backend.h"

#include <map>
#include <mutex>
#include <set>

namespace chip {

/// Small allocations are cut from slabs; each large one is a driver's allocation of its own. Thread-safe.
class Arena {
public:
  static constexpr size_t alignment = 256;

  /// At most `spareLimit` bytes of wholly unused slabs are kept. `inHostMemory` tunes large ones for a CPU's caches.
  Arena(backend::Context &context, backend::MemoryKind kind, size_t spareLimit, bool inHostMemory);
  ~Arena();

  std::byte *allocate(size_t bytes);
  /// `bytes` is what allocate() was given.
  void release(std::byte *address, size_t bytes);
  /// Returns every unused slab to the driver.
  void trim();

private:
  using Span = std::pair<size_t, std::byte *>;

  std::byte *allocateSmall(size_t bytes);
  std::byte *allocateLarge(size_t bytes);
  /// `smallBytes` is 0 for a large allocation.
  void takeBack(std::byte *address, size_t smallBytes);
  /// Of `least` to `most` bytes: a spare one, or else a new one of `wanted`.
  Span takeSlab(size_t least, size_t wanted, size_t most, std::unique_lock<std::mutex> &lock);
  void addGap(std::byte *address, size_t bytes);
  void removeGap(std::byte *address, size_t bytes);
  void shrinkTo(size_t limit, std::unique_lock<std::mutex> &lock);

  backend::Context &context;
  backend::MemoryKind kind;
  size_t spareLimit;
  bool inHostMemory;
  /// On each side of a slab.
  size_t margin;

  std::mutex mutex;
  /// Those in use, with their sizes.
  std::map<std::byte *, size_t> slabs;
  std::map<std::byte *, size_t> gapsByAddress;
  std::set<Span> gapsBySize;
  // Both oldest first.
  /// Small allocations that were just freed, and are not among the gaps yet: programs tend to ask for them again.
  std::vector<Span> recent;
  std::vector<Span> spares;
  size_t spareBytes = 0, largeCount = 0;
};

} // namespace chip
