// Where each type of a device's memory comes from.
#pragma once

#include "core/Arena.h"
#include "core/Memory.h"

#include <atomic>

namespace chip {

class Coherence;

class DeviceMemory {
public:
  DeviceMemory(Device &device, backend::Context &context, Coherence &coherence);

  std::byte *allocate(MemoryType type, size_t bytes);
  /// No queued work may use it.
  void release(MemoryType type, std::byte *address, size_t bytes) noexcept;
  void trim();

  /// Whether host and device must hand memory of this type to each other.
  bool handedOver(MemoryType type) const {
    return type == MemoryType::Pinned ? !hostCoherent : type == MemoryType::Managed && !sharedCoherent;
  }
  /// Of device and managed memory.
  size_t bytesInUse() const { return used; }

private:
  backend::MemoryKind kindOf(MemoryType type) const;
  std::byte *obtain(MemoryType type, size_t bytes);

  Device &device;
  backend::Context &context;
  Coherence &coherence;
  bool hostCoherent, sharedCoherent;
  /// By backend::MemoryKind.
  std::array<Arena, 3> arenas;
  std::atomic<size_t> used{0};
};

} // namespace chip
