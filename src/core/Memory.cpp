#include "core/Memory.h"

#include "core/Coherence.h"
#include "core/DeviceMemory.h"
#include "core/Hints.h"
#include "core/MemoryPool.h"
#include "core/Runtime.h"
#include "core/Sanitizer.h"
#include "core/Timeline.h"
#include "support/Options.h"

#include <shared_mutex>
#include <utility>

namespace chip {
namespace {

struct AddressSpace {
  std::shared_mutex mutex;
  std::map<const std::byte *, Allocation> allocations;
  std::map<const std::byte *, std::shared_ptr<Hints>> hints;
  uint64_t count = 0;
  std::atomic<bool> allSmall{true};

  /// The allocation that overlaps [address, address + bytes).
  const Allocation *find(const void *address, size_t bytes = 1) const {
    const auto *first = static_cast<const std::byte *>(address);
    auto after = allocations.upper_bound(first + (bytes - 1));
    if (after == allocations.begin())
      return nullptr;
    const Allocation &before = std::prev(after)->second;
    return before.base + before.bytes > first ? &before : nullptr;
  }

  void add(Allocation allocation) {
    allocation.id = ++count;
    if (allocation.bytes > 1 << 30)
      allSmall = false;
    allocations.insert_or_assign(allocation.base, allocation);
  }
};

AddressSpace &addressSpace() {
  static auto *space = new AddressSpace;
  return *space;
}

std::byte *allocateKnown(Allocation allocation) {
  if (allocation.bytes == 0)
    return nullptr;
  allocation.base = allocation.device->memory().allocate(allocation.type, allocation.bytes);
  rememberAllocation(allocation);
  return allocation.base;
}

void dispose(void *base) {
  Allocation allocation = forgetAllocation(base);
  if (allocation.type == MemoryType::Registered)
    allocation.device->coherence().removeMirror(allocation.base);
  else if (allocation.pool)
    allocation.pool->takeBack(allocation, nullptr);
  else
    allocation.device->memory().release(allocation.type, allocation.base, allocation.bytes);
}

/// Any device's streams may be copying from or to it.
void disposeWhenIdle(const Allocation &allocation) {
  require(!insideHostCall(), "memory cannot be freed in a stream's callback", Status::NotPermitted);
  for (const auto &device : Runtime::get().devices())
    device->drain();
  dispose(allocation.base);
  allocation.device->checkHealth();
}

} // namespace

void rememberAllocation(Allocation allocation) {
  std::lock_guard lock(addressSpace().mutex);
  addressSpace().add(allocation);
}

Allocation forgetAllocation(void *base) {
  std::lock_guard lock(addressSpace().mutex);
  auto node = addressSpace().allocations.extract(static_cast<std::byte *>(base));
  require(!node.empty(), "the pointer is not the start of an allocation");
  addressSpace().hints.erase(node.key());
  if (options().sanitizeMemory && !node.mapped().internal)
    sanitizer::noteRelease(node.mapped());
  return node.mapped();
}

std::shared_ptr<Hints> hintsOf(const Allocation &allocation) {
  std::lock_guard lock(addressSpace().mutex);
  auto &hints = addressSpace().hints[allocation.base];
  return hints ? hints : hints = std::make_shared<Hints>();
}

std::optional<Allocation> findAllocation(const void *address) {
  std::shared_lock lock(addressSpace().mutex);
  const Allocation *found = addressSpace().find(address);
  return found ? std::optional(*found) : std::nullopt;
}

uint64_t allocationAt(uint64_t address) {
  const auto *pointer = reinterpret_cast<const std::byte *>(address);
  std::shared_lock lock(addressSpace().mutex);
  const auto &allocations = addressSpace().allocations;
  auto nearest = allocations.upper_bound(pointer);
  if (nearest == allocations.begin())
    return 0;
  auto reaches = [&](const Allocation &allocation) { return pointer <= allocation.base + allocation.bytes; };
  --nearest;
  if (nearest->first == pointer && nearest != allocations.begin() && reaches(std::prev(nearest)->second))
    return 0;
  return reaches(nearest->second) ? nearest->second.id : 0;
}

bool allocationsAreSmall() { return addressSpace().allSmall; }

std::vector<Allocation> allAllocations() {
  std::shared_lock lock(addressSpace().mutex);
  std::vector<Allocation> all;
  for (const auto &entry : addressSpace().allocations)
    all.push_back(entry.second);
  return all;
}

void *allocate(Device &device, MemoryType type, size_t bytes, unsigned flags) {
  device.checkHealth();
  return allocateKnown({.bytes = bytes, .type = type, .device = &device, .flags = flags});
}

void release(void *base) {
  auto allocation = findAllocation(base);
  require(allocation && allocation->base == base && !allocation->internal && allocation->type != MemoryType::Registered,
          "the pointer is not the start of an allocation");
  disposeWhenIdle(*allocation);
}

void releaseUserMemory(Device &device) {
  std::vector<void *> doomed;
  {
    std::shared_lock lock(addressSpace().mutex);
    for (const auto &[base, allocation] : addressSpace().allocations)
      if (allocation.device == &device && !allocation.internal)
        doomed.push_back(allocation.base);
  }
  for (void *base : doomed)
    dispose(base);
}

void registerHostMemory(Device &device, void *base, size_t bytes, unsigned flags) {
  require(base && bytes && bytes <= static_cast<size_t>(INTPTR_MAX) && bytes <= ~reinterpret_cast<uintptr_t>(base),
          "the range is null, empty or too large");
  std::lock_guard lock(addressSpace().mutex);
  if (const Allocation *other = addressSpace().find(base, bytes))
    fail(other->type == MemoryType::Registered ? Status::HostMemoryAlreadyRegistered : Status::InvalidValue,
         "the range overlaps memory that is already allocated or registered");
  addressSpace().add({static_cast<std::byte *>(base), bytes, MemoryType::Registered, &device, flags});
}

void unregisterHostMemory(void *base) {
  require(base, "the pointer is null");
  auto allocation = findAllocation(base);
  require(allocation && allocation->type == MemoryType::Registered, "the pointer is not registered",
          Status::HostMemoryNotRegistered);
  require(allocation->base == base, "the pointer is not the start of the registered range");
  disposeWhenIdle(*allocation);
}

void *deviceAddress(const Allocation &allocation, const void *address) {
  if (allocation.type != MemoryType::Registered || allocation.device->traits().sharesHostMemory)
    return const_cast<void *>(address);
  return allocation.device->coherence().addMirror(allocation) +
         (static_cast<const std::byte *>(address) - allocation.base);
}

Buffer::Buffer(Device &device, MemoryType type, size_t bytes, unsigned flags)
    : base(allocateKnown({.bytes = bytes, .type = type, .device = &device, .flags = flags, .internal = true})),
      bytes(bytes) {}

Buffer::Buffer(Buffer &&other) noexcept : base(std::exchange(other.base, {})), bytes(std::exchange(other.bytes, 0)) {}

Buffer &Buffer::operator=(Buffer &&other) noexcept {
  Buffer old(std::move(other));
  std::swap(base, old.base);
  std::swap(bytes, old.bytes);
  return *this;
}

Buffer::~Buffer() {
  if (base)
    dispose(base);
}

} // namespace chip
