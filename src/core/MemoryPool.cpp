#include "core/MemoryPool.h"

#include "core/DeviceMemory.h"
#include "core/HandleTable.h"
#include "core/Stream.h"

#include <bit>

namespace chip {
namespace {

struct DevicePools {
  std::once_flag made;
  MemoryPool *standard = nullptr;
  std::atomic<MemoryPool *> current{nullptr};
};

DevicePools &poolsOf(Device &device) {
  static std::array<DevicePools, maxDevices> all;
  DevicePools &pools = all[device.index()];
  std::call_once(pools.made, [&] { pools.current = pools.standard = &MemoryPool::create(device); });
  return pools;
}

/// Sizes within a sixteenth of each other share blocks.
size_t blockBytes(size_t bytes) {
  size_t step = std::max(std::bit_floor(bytes) / 16, Arena::alignment);
  return std::max(bytes, (bytes + step - 1) & -step);
}

} // namespace

MemoryPool &MemoryPool::create(Device &device) {
  auto pool = std::make_shared<MemoryPool>(device);
  pool->ownHandle = Handles<MemoryPool>::add(pool);
  return *pool;
}

void MemoryPool::destroy() {
  DevicePools &pools = poolsOf(owner);
  require(this != pools.standard, "a device's default pool cannot be destroyed");
  MemoryPool *expected = this;
  pools.current.compare_exchange_strong(expected, pools.standard);
  Handles<MemoryPool>::remove(ownHandle);
}

MemoryPool &MemoryPool::defaultOf(Device &device) { return *poolsOf(device).standard; }
MemoryPool &MemoryPool::currentOf(Device &device) { return *poolsOf(device).current; }
void MemoryPool::makeCurrent() { poolsOf(owner).current = this; }

void MemoryPool::resetAll(Device &device) {
  MemoryPool &standard = defaultOf(device);
  standard.makeCurrent();
  standard.trimTo(0);
  Handles<MemoryPool>::removeIf([&](MemoryPool &pool) { return &pool.owner == &device && &pool != &standard; });
}

MemoryPool::~MemoryPool() { trimTo(0); }

bool MemoryPool::Block::free() const { return !timeline || timeline->hasReached(sequence); }

std::byte *MemoryPool::reuse(Timeline &timeline, size_t bytes) {
  std::lock_guard lock(mutex);
  for (auto [entry, end] = freed.equal_range(bytes); entry != end; ++entry) {
    Block block = entry->second;
    if (block.timeline == &timeline || (reusesOpportunistically && block.free())) {
      freed.erase(entry);
      counts.reserved -= bytes;
      return block.address;
    }
  }
  return nullptr;
}

void *MemoryPool::allocate(Stream &stream, size_t bytes) {
  if (bytes == 0)
    return nullptr;
  if (auto capture = stream.capture())
    return capture->allocate(stream, bytes);
  owner.checkHealth();
  require(!sizeLimit || (bytes <= sizeLimit && usage().used <= sizeLimit - bytes), "the pool is full",
          Status::OutOfMemory);
  size_t reserved = blockBytes(bytes);
  std::byte *address = reuse(stream.timeline(), reserved);
  if (!address) {
    // Streams that nobody waits for have to be asked how far they are.
    std::set<Timeline *> freeing;
    {
      std::lock_guard lock(mutex);
      for (const auto &[size, block] : freed)
        if (!block.free())
          freeing.insert(block.timeline);
    }
    for (Timeline *timeline : freeing)
      timeline->catchUp();
    if (owner.memory().bytesInUse() + reserved > owner.info().memoryBytes)
      trimTo(0);
    address = owner.memory().allocate(MemoryType::Device, reserved);
  }
  rememberAllocation({.base = address, .bytes = bytes, .device = &owner, .pool = this});
  std::lock_guard lock(mutex);
  counts.reservedPeak = std::max(counts.reservedPeak, counts.reserved += reserved);
  counts.usedPeak = std::max(counts.usedPeak, counts.used += bytes);
  self = shared_from_this();
  return address;
}

void MemoryPool::takeBack(const Allocation &allocation, Timeline *timeline) {
  std::shared_ptr<MemoryPool> pool = shared_from_this();
  {
    std::lock_guard lock(mutex);
    freed.emplace(blockBytes(allocation.bytes), Block{allocation.base, timeline, timeline ? timeline->end() : 0});
    counts.used -= allocation.bytes;
    if (counts.used == 0)
      self.reset();
  }
  auto trim = whenReleased([pool] { pool->trimTo(pool->releaseThreshold); });
  if (timeline)
    timeline->keepAlive(std::move(trim));
}

void MemoryPool::trimTo(uint64_t keep) {
  std::lock_guard lock(mutex);
  for (auto entry = freed.begin(); entry != freed.end() && counts.reserved > keep;) {
    if (!entry->second.free()) {
      ++entry;
      continue;
    }
    owner.memory().release(MemoryType::Device, entry->second.address, entry->first);
    counts.reserved -= entry->first;
    entry = freed.erase(entry);
  }
}

MemoryPool::Usage MemoryPool::usage() {
  std::lock_guard lock(mutex);
  return counts;
}

void MemoryPool::resetPeak(uint64_t Usage::*peak) {
  std::lock_guard lock(mutex);
  counts.*peak = 0;
}

void releaseInOrder(Stream &stream, void *base) {
  if (auto capture = stream.capture())
    return capture->release(stream, base);
  auto found = findAllocation(base);
  require(found && !found->internal && found->type == MemoryType::Device, "the pointer is not a device allocation");
  Timeline &timeline = stream.begin();
  Allocation allocation = forgetAllocation(base);
  if (allocation.pool)
    return allocation.pool->takeBack(allocation, &timeline);
  timeline.keepAlive(whenReleased(
      [allocation] { allocation.device->memory().release(allocation.type, allocation.base, allocation.bytes); }));
}

} // namespace chip
