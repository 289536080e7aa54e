// What is known of a pointer or a symbol.
#include "api/Arrays.h"
#include "api/Devices.h"
#include "api/Submission.h"
#include "core/Hints.h"
#include "core/MemoryPool.h"
#include "core/Registry.h"
#include "core/Runtime.h"

#include <cstring>

namespace chip::api {
namespace {

Allocation allocationOf(const void *pointer, Status otherwise = Status::InvalidValue) {
  auto found = findAllocation(pointer);
  if (!found)
    fail(otherwise, "the pointer is not in memory that the runtime knows");
  return *found;
}

hipMemoryType typeOf(const Allocation &allocation) {
  return allocation.type == MemoryType::Device    ? hipMemoryTypeDevice
         : allocation.type == MemoryType::Managed ? hipMemoryTypeManaged
                                                  : hipMemoryTypeHost;
}

/// Memory that no allocation holds has zeros for its attributes.
void readAttribute(void *data, hipPointer_attribute attribute, void *pointer, const Allocation &allocation) {
  require(data, "a pointer argument is null");
  bool known = allocation.device, onHost = allocation.type != MemoryType::Device;
  auto give = [&]<class T>(T value) { std::memcpy(data, &value, sizeof(T)); };
  switch (attribute) {
  case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return give(!known                                    ? hipMemoryTypeUnregistered
                : typeOf(allocation) == hipMemoryTypeHost ? hipMemoryTypeHost
                                                          : hipMemoryTypeDevice);
  case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(known ? deviceAddress(allocation, pointer) : nullptr);
  case HIP_POINTER_ATTRIBUTE_HOST_POINTER: return give(onHost ? pointer : nullptr);
  case HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS: return give(unsigned{known && hintsOf(allocation)->synchronousCopies});
  case HIP_POINTER_ATTRIBUTE_BUFFER_ID: return give(allocation.id);
  case HIP_POINTER_ATTRIBUTE_IS_MANAGED: return give(unsigned{allocation.type == MemoryType::Managed});
  case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(known ? allocation.device->index() : PageAdvice::nowhere);
  case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(allocation.base);
  case HIP_POINTER_ATTRIBUTE_RANGE_SIZE: return give(allocation.bytes);
  case HIP_POINTER_ATTRIBUTE_MAPPED: return give(unsigned{known});
  case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    return give(known ? hipMemAccessFlagsProtReadWrite : hipMemAccessFlagsProtNone);
  case HIP_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return give(allocation.pool ? allocation.pool->handle() : nullptr);
  case HIP_POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE:
  case HIP_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
  case HIP_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: return give(0u);
  case HIP_POINTER_ATTRIBUTE_CONTEXT: return give(known ? primaryOf(*allocation.device) : nullptr);
  case HIP_POINTER_ATTRIBUTE_P2P_TOKENS: fail(Status::NotSupported, "the attribute is not supported");
  }
  fail(Status::InvalidValue, "the attribute is unknown");
}

} // namespace

void PointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
  auto *address = const_cast<void *>(pointer);
  pointee(attributes) = {.type = hipMemoryTypeUnregistered, .device = PageAdvice::nowhere, .hostPointer = address};
  if (auto allocation = findAllocation(pointer))
    *attributes = {.type = typeOf(*allocation),
                   .device = allocation->device->index(),
                   .devicePointer = deviceAddress(*allocation, pointer),
                   .hostPointer = allocation->type == MemoryType::Device ? nullptr : address,
                   .isManaged = allocation->type == MemoryType::Managed,
                   .allocationFlags = allocation->flags};
}

void PointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE && Handles<texture::Array>::contains(pointer)) {
    pointee(static_cast<hipMemoryType *>(data)) = hipMemoryTypeArray;
    return;
  }
  Allocation allocation = allocationOf(pointer);
  require(attribute != HIP_POINTER_ATTRIBUTE_HOST_POINTER || allocation.type != MemoryType::Device,
          "device memory has no host pointer");
  readAttribute(data, attribute, pointer, allocation);
}

void DrvPointerGetAttributes(unsigned count, hipPointer_attribute *attributes, void **data, hipDeviceptr_t pointer) {
  require(count && attributes && data && pointer, "a list is empty, or a pointer argument is null");
  Allocation allocation = findAllocation(pointer).value_or(Allocation());
  for (unsigned i = 0; i < count; i++)
    readAttribute(data[i], attributes[i], pointer, allocation);
}

void PointerSetAttribute(const void *value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  require(attribute == HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS && pointer,
          "the attribute cannot be set, or the pointer is null");
  bool wanted = pointee(static_cast<const uint8_t *>(value));
  hintsOf(allocationOf(pointer, Status::InvalidDevicePointer))->synchronousCopies = wanted;
}

void MemGetAddressRange(hipDeviceptr_t *base, size_t *bytes, hipDeviceptr_t pointer) {
  Allocation allocation = allocationOf(pointer, Status::NotFound);
  storeIfWanted(base, allocation.base);
  storeIfWanted(bytes, allocation.bytes);
}

void MemPtrGetInfo(void *pointer, size_t *bytes) { pointee(bytes) = pointer ? allocationOf(pointer).bytes : 0; }

void GetSymbolAddress(void **pointer, const void *symbol) {
  pointee(pointer) = registeredVariable(currentDevice(), symbol).address;
}

void GetSymbolSize(size_t *bytes, const void *symbol) {
  pointee(bytes) = registeredVariable(currentDevice(), symbol).bytes;
}

void *symbolRange(Device &device, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind, bool written) {
  DeviceVariable variable = registeredVariable(device, symbol);
  checkCopyKind(kind);
  require(kind != hipMemcpyHostToHost && kind != (written ? hipMemcpyDeviceToHost : hipMemcpyHostToDevice),
          "the variable's end of the copy is on the device", Status::InvalidMemcpyDirection);
  require(offset <= variable.bytes && bytes <= variable.bytes - offset, "the range lies past the end of the variable");
  return static_cast<std::byte *>(variable.address) + offset;
}

} // namespace chip::api
