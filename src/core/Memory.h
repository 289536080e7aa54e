// Allocations, and what is known of an address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace chip {

class Device;
class Hints;
class MemoryPool;

enum class MemoryType { Device, Pinned, Managed, Registered };

struct Allocation {
  std::byte *base = nullptr;
  size_t bytes = 0;
  MemoryType type = MemoryType::Device;
  Device *device = nullptr;
  /// As given to the API.
  unsigned flags = 0;
  /// Unique in the process.
  uint64_t id = 0;
  /// Owned by a Buffer, so the user cannot free it.
  bool internal = false;
  /// Where it is stream-ordered.
  MemoryPool *pool = nullptr;

  size_t bytesFrom(const void *address) const { return base + bytes - static_cast<const std::byte *>(address); }
};

/// Aligned to 256 bytes; null for no bytes.
void *allocate(Device &device, MemoryType type, size_t bytes, unsigned flags = 0);
/// Waits for the allocation's device first. Throws InvalidValue unless allocate() or a pool returned `base`.
void release(void *base);

/// The allocation that holds `address`; none for ordinary host memory.
std::optional<Allocation> findAllocation(const void *address);
/// The id of the allocation that holds `address` or ends there; 0 if there is none, or one of each.
uint64_t allocationAt(uint64_t address);
/// Whether no allocation so far has been larger than 1 GiB.
bool allocationsAreSmall();
/// In the order of their addresses.
std::vector<Allocation> allAllocations();

/// Made at the first call, and forgotten with the allocation.
std::shared_ptr<Hints> hintsOf(const Allocation &allocation);

/// For pools: makes memory from DeviceMemory known, and unknown again.
void rememberAllocation(Allocation allocation);
Allocation forgetAllocation(void *base);
/// Frees or unregisters all that the user has on `device`.
void releaseUserMemory(Device &device);

void registerHostMemory(Device &device, void *base, size_t bytes, unsigned flags);
void unregisterHostMemory(void *base);
/// Where kernels reach `address`, which lies in `allocation`. It differs only for registered memory.
void *deviceAddress(const Allocation &allocation, const void *address);

/// Memory that the runtime owns. Its owner makes sure that no queued work uses it when it is destroyed.
class Buffer {
public:
  Buffer() = default;
  Buffer(Device &device, MemoryType type, size_t bytes, unsigned flags = 0);
  Buffer(Buffer &&other) noexcept;
  Buffer &operator=(Buffer &&other) noexcept;
  ~Buffer();

  std::byte *data() const { return base; }
  size_t size() const { return bytes; }
  uint64_t address() const { return reinterpret_cast<uintptr_t>(base); }

private:
  std::byte *base = nullptr;
  size_t bytes = 0;
};

} // namespace chip
