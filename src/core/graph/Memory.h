// The memory of allocation nodes.
#pragma once

#include "core/Memory.h"

#include <memory>

namespace chip {
class Stream;
}

namespace chip::graph {

/// Its address is promised when the node is made, so it is reserved from then until no graph names it and the program
/// has freed it. Launches only change whether it counts as in use.
class Memory : public std::enable_shared_from_this<Memory> {
public:
  static std::shared_ptr<Memory> reserve(Device &device, size_t bytes);
  /// Null unless reserve() gave this address.
  static std::shared_ptr<Memory> at(const void *base);
  /// Frees what a launch left allocated, in the order of `stream` or else at once. False for any other kind of memory.
  static bool freeFromOutside(const void *base, Stream *stream);
  /// For the reset of a device that is idle.
  static void freeAll(const Device &device);
  ~Memory();

  void *address() const { return buffer.data(); }
  size_t size() const { return buffer.size(); }
  Device &device() const { return *owner; }

  bool inUse() const;
  void setInUse(bool used);

private:
  Device *owner = nullptr;
  Buffer buffer;
  std::shared_ptr<Memory> heldWhileInUse;
};

struct MemoryUse {
  size_t used = 0, peakUsed = 0, reserved = 0, peakReserved = 0;
};

MemoryUse memoryUse(const Device &device);
/// Lowers one peak to its present value.
void resetPeak(const Device &device, size_t MemoryUse::*peak);

} // namespace chip::graph
