// Stream-ordered allocation.
#include "api/Submission.h"
#include "core/HandleTable.h"
#include "core/MemoryPool.h"
#include "core/Runtime.h"
#include "core/graph/CaptureMode.h"
#include "core/graph/Memory.h"

namespace chip::api {
namespace {

using Usage = MemoryPool::Usage;

MemoryPool &poolFor(hipMemPool_t pool) { return Handles<MemoryPool>::get(pool, Status::InvalidValue); }
hipMemPool_t handleOf(MemoryPool &pool) { return static_cast<hipMemPool_t>(pool.handle()); }

Device &deviceAt(const hipMemLocation &location) {
  require(location.type == hipMemLocationTypeDevice, "the location is not a device");
  return Runtime::get().device(location.id);
}

/// Null for an attribute of another kind.
std::atomic<bool> *permission(MemoryPool &pool, hipMemPoolAttr attribute) {
  switch (attribute) {
  case hipMemPoolReuseFollowEventDependencies: return &pool.mayFollowEvents;
  case hipMemPoolReuseAllowOpportunistic: return &pool.reusesOpportunistically;
  case hipMemPoolReuseAllowInternalDependencies: return &pool.mayAddDependencies;
  default: return nullptr;
  }
}

uint64_t Usage::*counter(hipMemPoolAttr attribute) {
  switch (attribute) {
  case hipMemPoolAttrReservedMemCurrent: return &Usage::reserved;
  case hipMemPoolAttrReservedMemHigh: return &Usage::reservedPeak;
  case hipMemPoolAttrUsedMemCurrent: return &Usage::used;
  case hipMemPoolAttrUsedMemHigh: return &Usage::usedPeak;
  default: fail(Status::InvalidValue, "the attribute is unknown");
  }
}

/// Outside a capture, the pool's work is not safe.
Stream &orderingStream(hipStream_t handle) {
  Stream &stream = streamFor(handle);
  if (!stream.capture())
    graph::refuseUnsafeCall();
  return stream;
}

} // namespace

void MallocAsync(void **pointer, size_t bytes, hipStream_t stream) {
  MallocFromPoolAsync(pointer, bytes, handleOf(MemoryPool::currentOf(streamFor(stream).device())), stream);
}

void MallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t pool, hipStream_t stream) {
  pointee(pointer) = nullptr;
  *pointer = poolFor(pool).allocate(orderingStream(stream), bytes);
}

void FreeAsync(void *pointer, hipStream_t stream) {
  Stream &target = orderingStream(stream);
  if (pointer && (target.capture() || !graph::Memory::freeFromOutside(pointer, &target)))
    releaseInOrder(target, pointer);
}

void MemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties) {
  require(pool && pointee(properties).allocType == hipMemAllocationTypePinned, "the properties are invalid");
  require(properties->handleTypes == hipMemHandleTypeNone, "pools cannot be shared between processes",
          Status::NotSupported);
  MemoryPool &made = MemoryPool::create(deviceAt(properties->location));
  made.sizeLimit = properties->maxSize;
  *pool = handleOf(made);
}

void MemPoolDestroy(hipMemPool_t pool) { poolFor(pool).destroy(); }
void MemPoolTrimTo(hipMemPool_t pool, size_t bytesToKeep) { poolFor(pool).trimTo(bytesToKeep); }

void MemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
  MemoryPool &target = poolFor(pool);
  if (auto *flag = permission(target, attribute)) {
    *flag = pointee(static_cast<int *>(value));
    return;
  }
  uint64_t number = pointee(static_cast<uint64_t *>(value));
  if (attribute == hipMemPoolAttrReleaseThreshold) {
    target.releaseThreshold = number;
    return;
  }
  require((attribute == hipMemPoolAttrReservedMemHigh || attribute == hipMemPoolAttrUsedMemHigh) && number == 0,
          "of the counters only the peaks can be set, and only to 0");
  target.resetPeak(counter(attribute));
}

void MemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
  MemoryPool &source = poolFor(pool);
  if (auto *flag = permission(source, attribute))
    pointee(static_cast<int *>(value)) = *flag;
  else
    pointee(static_cast<uint64_t *>(value)) = attribute == hipMemPoolAttrReleaseThreshold
                                                  ? source.releaseThreshold.load()
                                                  : source.usage().*counter(attribute);
}

void MemPoolSetAccess(hipMemPool_t pool, const hipMemAccessDesc *access, size_t count) {
  MemoryPool &target = poolFor(pool);
  require((access || !count) && count <= Runtime::get().devices().size(), "the list is null or too long");
  for (const auto &[location, flags] : std::span(access, count)) {
    Device &device = deviceAt(location);
    bool granted = flags == hipMemAccessFlagsProtReadWrite;
    require(granted || flags == hipMemAccessFlagsProtNone, "access is all or none");
    require(&device == &target.device() ? granted : !granted || device.canAccessPeer(target.device()),
            "the device cannot have that access", Status::InvalidDevice);
    granted ? target.peers |= 1u << device.index() : target.peers &= ~(1u << device.index());
  }
}

void MemPoolGetAccess(hipMemAccessFlags *flags, hipMemPool_t pool, hipMemLocation *location) {
  MemoryPool &source = poolFor(pool);
  Device &device = deviceAt(pointee(location));
  bool granted = &device == &source.device() || (source.peers >> device.index() & 1);
  pointee(flags) = granted ? hipMemAccessFlagsProtReadWrite : hipMemAccessFlagsProtNone;
}

void DeviceGetDefaultMemPool(hipMemPool_t *pool, int device) {
  pointee(pool) = handleOf(MemoryPool::defaultOf(Runtime::get().device(device)));
}

void DeviceGetMemPool(hipMemPool_t *pool, int device) {
  pointee(pool) = handleOf(MemoryPool::currentOf(Runtime::get().device(device)));
}

void DeviceSetMemPool(int device, hipMemPool_t pool) {
  require(&poolFor(pool).device() == &Runtime::get().device(device), "the pool belongs to another device");
  poolFor(pool).makeCurrent();
}

} // namespace chip::api
