#include "core/HandleTable.h"

namespace chip {

UntypedHandleTable::UntypedHandleTable() {
  static std::atomic<uintptr_t> tables{0};
  tag = ++tables << 56;
}

void *UntypedHandleTable::add(std::shared_ptr<void> object) {
  std::lock_guard lock(mutex);
  if (vacant.empty()) {
    require(used < capacity, "too many handles of one type", Status::OutOfMemory);
    if (used % chunkSlots == 0)
      chunks[used / chunkSlots] = new Slot[chunkSlots];
    vacant.push_back(used++);
  }
  uintptr_t handle = tag | static_cast<uint32_t>(++generation) * capacity | vacant.back();
  vacant.pop_back();
  slot(handle).object = std::move(object);
  slot(handle).handle.store(handle, std::memory_order_release);
  return reinterpret_cast<void *>(handle);
}

std::shared_ptr<void> UntypedHandleTable::remove(const void *handle) {
  std::lock_guard lock(mutex);
  if (!find(handle))
    return nullptr;
  uintptr_t index = reinterpret_cast<uintptr_t>(handle) % capacity;
  vacant.push_back(index);
  slot(index).handle.store(0, std::memory_order_release);
  return std::move(slot(index).object);
}

std::vector<std::pair<void *, std::shared_ptr<void>>> UntypedHandleTable::entries() {
  std::lock_guard lock(mutex);
  std::vector<std::pair<void *, std::shared_ptr<void>>> entries;
  for (uintptr_t index = 0; index < used; index++)
    if (uintptr_t handle = slot(index).handle)
      entries.emplace_back(reinterpret_cast<void *>(handle), slot(index).object);
  return entries;
}

} // namespace chip
