// Allocations. Kernels run in this process, so the pages of device memory are unmapped whenever no command runs.
#include "Driver.h"

#include <bit>
#include <cstring>
#include <map>
#include <sys/mman.h>

namespace chip::backend::level0 {
namespace {

constexpr size_t pageBytes = 4096, maxAlignment = 1 << 16;

auto &allocations = *new std::map<const uint8_t *, Allocation *>;
size_t deviceBytesInUse = 0;
bool isOpen = false;

void protect(const Allocation &allocation) {
  if (allocation.type == ZE_MEMORY_TYPE_DEVICE)
    mprotect(allocation.mapping, allocation.mappedBytes, isOpen ? PROT_READ | PROT_WRITE : PROT_NONE);
}

ze_result_t allocate(ze_context *context, ze_device *device, uint32_t type, void *extension, size_t bytes,
                     size_t alignment, void **address) {
  auto *relaxed = static_cast<ze_relaxed_allocation_limits_exp_desc_t *>(extension);
  bool unlimited = relaxed && checked(relaxed).flags == ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
  demand(bytes > 0 && (unlimited || bytes <= maxPlainAllocationBytes), "the size must be within maxMemAllocSize");
  alignment = std::max<size_t>(alignment, 1);
  demand(std::has_single_bit(alignment) && alignment <= maxAlignment, "the alignment must be a power of two");
  demand(!device || device->parent == context->parent, "the device must belong to the context's driver");
  if (bytes > memoryBytes - (device ? deviceBytesInUse : 0))
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;

  size_t mappedBytes = (bytes + 2 * alignment + pageBytes - 1) / pageBytes * pageBytes;
  void *mapping =
      mmap(nullptr, mappedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED)
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  // Protecting them is quicker.
  madvise(mapping, mappedBytes, MADV_HUGEPAGE);

  auto *allocation = make<Allocation>(context);
  allocation->type = type;
  allocation->device = device;
  allocation->bytes = bytes;
  allocation->mapping = static_cast<uint8_t *>(mapping);
  allocation->mappedBytes = mappedBytes;
  // Aligned as asked and no better, and not zeroed.
  allocation->address =
      allocation->mapping + ((alignment - reinterpret_cast<uintptr_t>(mapping)) & (2 * alignment - 1));
  std::memset(allocation->address, 0xa5, std::min<size_t>(bytes, 1 << 20));
  protect(*allocation);
  allocations.emplace(allocation->address, allocation);
  deviceBytesInUse += device ? bytes : 0;
  *address = allocation->address;
  return ZE_RESULT_SUCCESS;
}

} // namespace

Allocation *allocationAt(const void *address) {
  auto *byte = static_cast<const uint8_t *>(address);
  auto next = allocations.upper_bound(byte);
  if (next == allocations.begin())
    return nullptr;
  Allocation *allocation = std::prev(next)->second;
  return byte < allocation->address + allocation->bytes ? allocation : nullptr;
}

void openDeviceMemory(bool open) {
  if (isOpen == open)
    return;
  isOpen = open;
  for (auto &[address, allocation] : allocations)
    protect(*allocation);
}

ze_result_t zeMemAllocShared(ze_context *context, const ze_device_mem_alloc_desc_t *onDevice,
                             const ze_host_mem_alloc_desc_t *onHost, size_t bytes, size_t alignment, ze_device *device,
                             void **address) {
  checked(onHost);
  return allocate(context, device, ZE_MEMORY_TYPE_SHARED, checked(onDevice).pNext, bytes, alignment, address);
}

ze_result_t zeMemAllocDevice(ze_context *context, const ze_device_mem_alloc_desc_t *options, size_t bytes,
                             size_t alignment, ze_device *device, void **address) {
  demand(checked(options).ordinal == 0, "the device has one memory");
  return allocate(context, device, ZE_MEMORY_TYPE_DEVICE, options->pNext, bytes, alignment, address);
}

ze_result_t zeMemAllocHost(ze_context *context, const ze_host_mem_alloc_desc_t *options, size_t bytes, size_t alignment,
                           void **address) {
  return allocate(context, nullptr, ZE_MEMORY_TYPE_HOST, checked(options).pNext, bytes, alignment, address);
}

ze_result_t zeMemFree(ze_context *context, void *address) {
  Allocation *allocation = allocationAt(address);
  demand(allocation && allocation->address == address && allocation->context() == context,
         "the address must be that of an allocation of the context");
  auto kept = allocation->shared_from_this();
  destroy(allocation);
  allocations.erase(allocation->address);
  deviceBytesInUse -= allocation->device ? allocation->bytes : 0;
  munmap(allocation->mapping, allocation->mappedBytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context *context, const void *address,
                                    ze_memory_allocation_properties_t *properties, ze_device **device) {
  Allocation *allocation = allocationAt(address);
  bool known = allocation && allocation->context() == context;
  checked(properties).type = known ? allocation->type : ZE_MEMORY_TYPE_UNKNOWN;
  if (device)
    *device = known ? allocation->device : nullptr;
  return ZE_RESULT_SUCCESS;
}

} // namespace chip::backend::level0
