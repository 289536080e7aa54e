// The API's opaque handles. Null, stale and foreign ones are refused without being dereferenced.
#pragma once

#include "support/Error.h"

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace chip {

/// A handle is a tag for its table, a generation and an index. Looking one up takes no lock.
class UntypedHandleTable {
public:
  UntypedHandleTable();
  void *add(std::shared_ptr<void> object);
  /// Null for a handle that is not in the table.
  const std::shared_ptr<void> *find(const void *handle) const {
    auto bits = reinterpret_cast<uintptr_t>(handle);
    const Slot *chunk = chunks[bits % capacity / chunkSlots].load(std::memory_order_acquire);
    if (!chunk || !bits || chunk[bits % chunkSlots].handle.load(std::memory_order_acquire) != bits)
      return nullptr;
    return &chunk[bits % chunkSlots].object;
  }
  std::shared_ptr<void> remove(const void *handle);
  std::vector<std::pair<void *, std::shared_ptr<void>>> entries();

private:
  static constexpr uintptr_t chunkSlots = 1 << 12, capacity = 1 << 24;
  struct Slot {
    std::atomic<uintptr_t> handle{0};
    std::shared_ptr<void> object;
  };
  Slot &slot(uintptr_t index) { return chunks[index % capacity / chunkSlots].load()[index % chunkSlots]; }

  std::array<std::atomic<Slot *>, capacity / chunkSlots> chunks{};
  std::mutex mutex;
  std::vector<uintptr_t> vacant;
  uintptr_t tag, generation = 0, used = 0;
};

/// The one table of each type of object. It is never destroyed, so static destructors can use it.
template <class T> class Handles {
public:
  template <class Handle = void *> static Handle add(std::shared_ptr<T> object) {
    return static_cast<Handle>(table().add(std::move(object)));
  }
  static bool contains(const void *handle) { return table().find(handle); }
  static T &get(const void *handle, Status otherwise = Status::InvalidHandle) {
    return *static_cast<T *>(entry(handle, otherwise).get());
  }
  static std::shared_ptr<T> share(const void *handle, Status otherwise = Status::InvalidHandle) {
    return std::static_pointer_cast<T>(entry(handle, otherwise));
  }
  static std::shared_ptr<T> remove(const void *handle, Status otherwise = Status::InvalidHandle) {
    auto object = std::static_pointer_cast<T>(table().remove(handle));
    require(object != nullptr, complaint, otherwise);
    return object;
  }
  template <class Predicate> static void removeIf(Predicate doomed) {
    for (auto &[handle, object] : table().entries())
      if (doomed(*static_cast<T *>(object.get())))
        table().remove(handle);
  }

private:
  static constexpr const char *complaint = "the handle is null, destroyed or of another type";
  static const std::shared_ptr<void> &entry(const void *handle, Status otherwise) {
    const auto *found = table().find(handle);
    require(found, complaint, otherwise);
    return *found;
  }
  static UntypedHandleTable &table() {
    static auto *table = new UntypedHandleTable;
    return *table;
  }
};

} // namespace chip
