// Device, pinned, managed and registered memory.
#include "api/Api.h"
#include "api/HostPages.h"
#include "core/DeviceMemory.h"
#include "core/Runtime.h"
#include "core/graph/CaptureMode.h"
#include "core/graph/Memory.h"

namespace chip::api {
namespace {

constexpr size_t pitchAlignment = 512;

size_t product(size_t one, size_t other) {
  size_t result;
  require(!__builtin_mul_overflow(one, other, &result), "the size is too large", Status::OutOfMemory);
  return result;
}

void give(void **pointer, MemoryType type, size_t bytes, unsigned flags = 0) {
  pointee(pointer) = nullptr;
  if (bytes)
    graph::refuseUnsafeCall();
  *pointer = allocate(currentDevice(), type, bytes, flags);
}

Allocation hostAllocation(void *pointer) {
  auto found = findAllocation(pointer);
  require(found && found->type != MemoryType::Device, "the pointer is not in pinned or registered memory");
  return *found;
}

} // namespace

void Malloc(void **pointer, size_t bytes) { give(pointer, MemoryType::Device, bytes); }

void ExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags) {
  require(flags <= hipDeviceMallocUncached, "the flags are unknown");
  require(flags != hipMallocSignalMemory || bytes == sizeof(uint64_t), "a signal takes 8 bytes");
  // The host may touch these two directly.
  bool hostVisible = flags == hipDeviceMallocFinegrained || flags == hipMallocSignalMemory;
  give(pointer, hostVisible ? MemoryType::Managed : MemoryType::Device, bytes, flags);
}

void MallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  require(pitch, "a pointer argument is null");
  size_t rowBytes = product(width / pitchAlignment + (width % pitchAlignment != 0), pitchAlignment);
  Malloc(pointer, product(rowBytes, height));
  *pitch = height ? rowBytes : 0;
}

void MemAllocPitch(hipDeviceptr_t *pointer, size_t *pitch, size_t width, size_t height, unsigned elementBytes) {
  require(elementBytes == 4 || elementBytes == 8 || elementBytes == 16, "an element takes 4, 8 or 16 bytes");
  MallocPitch(pointer, pitch, width, height);
}

void Malloc3D(hipPitchedPtr *pointer, hipExtent extent) {
  pointee(pointer) = {nullptr, 0, extent.width, extent.height};
  MallocPitch(&pointer->ptr, &pointer->pitch, extent.width, product(extent.height, extent.depth));
}

void Free(void *pointer) {
  // Programs free null to pay for the start-up at a time of their choosing.
  if (!pointer)
    return (void)currentDevice().context();
  graph::refuseUnsafeCall();
  if (!graph::Memory::freeFromOutside(pointer, nullptr))
    release(pointer);
}

void MemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  Device &device = currentDevice();
  size_t total = device.info().memoryBytes;
  storeIfWanted(freeBytes, total - std::min(total, device.memory().bytesInUse()));
  storeIfWanted(totalBytes, total);
}

void HostMalloc(void **pointer, size_t bytes, unsigned flags) {
  constexpr unsigned coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
  constexpr unsigned known =
      hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined | hipHostMallocNumaUser | coherence;
  require(!(flags & ~known) && (flags & coherence) != coherence, "the flags are unknown or contradict each other");
  give(pointer, MemoryType::Pinned, bytes, flags);
}

void MallocHost(void **pointer, size_t bytes) { HostMalloc(pointer, bytes, hipHostMallocDefault); }

void HostFree(void *pointer) {
  if (!pointer)
    return;
  require(hostAllocation(pointer).type == MemoryType::Pinned, "the pointer is not in pinned memory");
  graph::refuseUnsafeCall();
  release(pointer);
}

void HostRegister(void *pointer, size_t bytes, unsigned flags) {
  require(flags <=
              (hipHostRegisterPortable | hipHostRegisterMapped | hipHostRegisterIoMemory | hipHostRegisterReadOnly),
          "the flags are unknown");
  require(isMapped(pointer, bytes), "the range is not all mapped");
  graph::refuseUnsafeCall();
  registerHostMemory(currentDevice(), pointer, bytes, flags);
}

void HostUnregister(void *pointer) {
  graph::refuseUnsafeCall();
  unregisterHostMemory(pointer);
}

void HostGetDevicePointer(void **devicePointer, void *hostPointer, unsigned flags) {
  require(devicePointer && !flags, "the result's pointer is null, or the flags are not 0");
  *devicePointer = deviceAddress(hostAllocation(hostPointer), hostPointer);
}

void HostGetFlags(unsigned *flags, void *pointer) {
  Allocation allocation = hostAllocation(pointer);
  require(allocation.type != MemoryType::Managed, "the pointer is in managed memory");
  pointee(flags) = allocation.flags;
}

void MallocManaged(void **pointer, size_t bytes, unsigned flags) {
  require(flags == hipMemAttachGlobal || flags == hipMemAttachHost, "the flags are unknown");
  give(pointer, MemoryType::Managed, bytes, flags);
}

} // namespace chip::api
