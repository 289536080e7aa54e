#include "core/DeviceServices.h"

#include "core/DeviceMemory.h"
#include "core/Runtime.h"
#include "core/Sanitizer.h"
#include "core/StreamSet.h"
#include "image/DeviceAbi.h"
#include "image/FrameAbi.h"

#include <bit>

namespace chip {

uint64_t DeviceServices::doorbellAddress() {
  std::lock_guard lock(mutex);
  if (!doorbell && !device.memory().handedOver(MemoryType::Pinned)) {
    doorbellMemory = Buffer(device, MemoryType::Pinned, sizeof(uint32_t));
    doorbell = new (doorbellMemory.data()) uint32_t(0);
  }
  return doorbellMemory.address();
}

uint64_t DeviceServices::heapAddress() {
  std::lock_guard lock(mutex);
  if (heap.data())
    return heap.address();
  size_t words = device.limit(Limit::HeapBytes) / abi::heapGranuleBytes / 32 + 1;
  size_t dataOffset = (sizeof(abi::Heap) + words * 4 + 255) & -256;
  Buffer memory(device, MemoryType::Device, dataOffset + words * 32 * abi::heapGranuleBytes, sanitizer::heapFlags);
  abi::Heap header{memory.address() + dataOffset, static_cast<uint32_t>(words * 32), 0};
  device.zeroNow(memory.data(), dataOffset);
  device.copyNow(memory.data(), &header, sizeof header);
  heap = std::move(memory);
  return heap.address();
}

uint64_t DeviceServices::addressOfZeroed(Buffer &buffer, size_t words) {
  std::lock_guard lock(mutex);
  if (!buffer.data()) {
    Buffer made(device, MemoryType::Device, words * sizeof(uint32_t));
    device.zeroNow(made.data(), made.size());
    buffer = std::move(made);
  }
  return buffer.address();
}

uint64_t DeviceServices::locksAddress() {
  return device.capabilities().int64Atomics ? 0 : addressOfZeroed(locks, abi::lockCount);
}

uint64_t DeviceServices::ticketsAddress() { return addressOfZeroed(tickets, 1); }

uint64_t DeviceServices::framesAddress(uint64_t bytes) {
  std::lock_guard lock(mutex);
  auto ring = rings.lower_bound(bytes);
  if (ring == rings.end()) {
    // Some drivers run blocks on the thread that waits, too.
    uint64_t count = device.capabilities().computeUnits + 1, size = std::bit_ceil(bytes);
    Buffer memory(device, MemoryType::Device, count * size);
    for (uint64_t frame = 0; frame < count; frame++) {
      abi::FrameHeader header{.next = memory.address() + (frame + 1) % count * size};
      device.copyNow(memory.data() + frame * size, &header, sizeof header);
    }
    ring = rings.emplace(size, std::move(memory)).first;
  }
  return ring->second.address();
}

bool DeviceServices::hasHeap() {
  std::lock_guard lock(mutex);
  return heap.data();
}

void DeviceServices::collect() {
  // Late in exit(), the doorbell's memory may have gone with its driver.
  bool unread = !Runtime::exiting();
  if (!unread)
    for (Timeline &timeline : device.streams())
      unread |= timeline.mailbox.lastUnreadLaunch() != 0;
  uint32_t *bell = doorbell;
  if (unread && (!bell || Runtime::exiting() || __atomic_load_n(bell, __ATOMIC_SEQ_CST) || collecting))
    collectAll();
}

void DeviceServices::collectAll() {
  // Before the lock, because observing progress releases resources, and that may wait for the device.
  for (Timeline &timeline : device.streams())
    if (!timeline.hasReached(timeline.mailbox.lastUnreadLaunch()))
      timeline.poll();

  std::lock_guard lock(collectMutex);
  uint32_t *bell = doorbell;
  bool unfinished = false;
  collecting = true;
  if (bell)
    __atomic_store_n(bell, 0, __ATOMIC_SEQ_CST);
  for (Timeline &timeline : device.streams()) {
    if (!timeline.mailbox.lastUnreadLaunch())
      continue;
    timeline.exclusively([&](backend::Queue &) {
      if (timeline.hasReached(timeline.mailbox.lastUnreadLaunch()))
        timeline.mailbox.empty();
      else
        unfinished = true;
    });
  }
  output.announce(device);
  // It stays set while a running kernel may be the one that rang.
  collecting = unfinished;
}

void DeviceServices::collectFromHeld(Timeline &timeline) {
  std::lock_guard lock(collectMutex);
  timeline.exclusively([&](backend::Queue &) {
    if (uint64_t last = timeline.mailbox.lastUnreadLaunch()) {
      timeline.mailbox.empty();
      timeline.mailbox.noteLaunch(last);
    }
  });
  output.announce(device);
}

void DeviceServices::dropMailboxes() {
  std::lock_guard lock(collectMutex);
  for (Timeline &timeline : device.streams())
    timeline.exclusively([&](backend::Queue &) { timeline.mailbox.drop(); });
  drops++;
}

void DeviceServices::reset() {
  dropMailboxes();
  std::lock_guard lock(mutex);
  heap = {};
  rings.clear();
}

} // namespace chip
