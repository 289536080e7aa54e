#include "backend/Level0/Session.h"

namespace chip::backend::level0 {

constexpr uint32_t eventsPerPool = 256;

static Owned<ze_context_handle_t> createContext(ze_driver_handle_t driver) {
  ze_context_desc_t options{};
  return ZE_CREATE(zeContextCreate, zeContextDestroy, driver, &options);
}

Session::Session(Description device, ze_context_handle_t adopted)
    : description(std::move(device)),
      context(adopted ? Owned<ze_context_handle_t>::borrow(adopted) : createContext(description.driver)),
      clock(description) {}

Owned<void *> Session::allocate(MemoryKind kind, size_t bytes) const {
  constexpr size_t alignment = 256;
  if (bytes > description.info.maxAllocationBytes)
    throw Error(Error::OutOfMemory, "the device allocates at most " +
                                        std::to_string(description.info.maxAllocationBytes) + " bytes at once");
  ze_relaxed_allocation_limits_exp_desc_t relaxed{.flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  void *extension = bytes > description.maxPlainAllocationBytes ? &relaxed : nullptr;
  ze_device_mem_alloc_desc_t onDevice{.pNext = extension};
  ze_host_mem_alloc_desc_t onHost{};
  ze_context_handle_t owner = context.get();
  void *address = nullptr;
  if (kind == MemoryKind::Device) {
    ZE_CALL(zeMemAllocDevice, owner, &onDevice, bytes, alignment, description.device, &address);
  } else if (kind == MemoryKind::Shared && description.migratesSharedMemory) {
    ZE_CALL(zeMemAllocShared, owner, &onDevice, &onHost, bytes, alignment, description.device, &address);
  } else {
    onHost.pNext = extension;
    ZE_CALL(zeMemAllocHost, owner, &onHost, bytes, alignment, &address);
  }
  return {address, [owner](void *memory) { return functions.zeMemFree(owner, memory); }};
}

bool Session::isDeviceMemory(const void *address) const {
  ze_memory_allocation_properties_t properties{};
  ZE_CALL(zeMemGetAllocProperties, context.get(), address, &properties, nullptr);
  return properties.type == ZE_MEMORY_TYPE_DEVICE;
}

Event &Session::takeEvent() {
  std::lock_guard lock(mutex);
  if (!spare.empty()) {
    Event &event = *spare.back();
    ZE_CALL(zeEventHostReset, event.handle.get());
    spare.pop_back();
    return event;
  }
  if (pools.empty() || pools.back().used == eventsPerPool) {
    ze_event_pool_desc_t options{.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, .count = eventsPerPool};
    ze_device_handle_t device = description.device;
    spare.reserve(events.size() + eventsPerPool);
    auto pool = ZE_CREATE(zeEventPoolCreate, zeEventPoolDestroy, context.get(), &options, 1, &device);
    pools.push_back({std::move(pool), allocate(MemoryKind::Host, eventsPerPool * sizeof(uint64_t))});
  }
  Pool &pool = pools.back();
  ze_event_desc_t options{.index = pool.used, .signal = ZE_EVENT_SCOPE_FLAG_HOST, .wait = ZE_EVENT_SCOPE_FLAG_HOST};
  auto handle = ZE_CREATE(zeEventCreate, zeEventDestroy, pool.handle.get(), &options);
  events.push_back({std::move(handle), static_cast<uint64_t *>(pool.timestamps.get()) + pool.used++});
  return events.back();
}

void Session::giveBack(Event &event) noexcept {
  std::lock_guard lock(mutex);
  spare.push_back(&event);
}

} // namespace chip::backend::level0
