// The choice of device, and its settings.
#include "api/Devices.h"

#include "core/Module.h"
#include "core/graph/Memory.h"
#include "core/texture/Object.h"

namespace chip::api {

namespace {

/// Preferences about caches that no driver lets us act on. Programs read them back.
struct Preferences {
  std::atomic<hipFuncCache_t> cache{hipFuncCachePreferNone};
  std::atomic<hipSharedMemConfig> banks{hipSharedMemBankSizeFourByte};
  std::atomic<size_t> fetchBytes{64}, pendingLaunches{2048};
};

Preferences &preferences() {
  static std::array<Preferences, maxDevices> all;
  return all[currentDevice().index()];
}

Limit limitOf(hipLimit_t limit) {
  switch (limit) {
  case hipLimitStackSize: return Limit::StackBytes;
  case hipLimitPrintfFifoSize: return Limit::PrintfBytes;
  case hipLimitMallocHeapSize: return Limit::HeapBytes;
  case hipLimitDevRuntimeSyncDepth:
    fail(Status::UnsupportedLimit, "kernels cannot wait for the kernels that they launch");
  default: fail(Status::InvalidValue, "there is no such limit");
  }
}

} // namespace

void checkDeviceFlags(unsigned flags) {
  unsigned schedule = flags & hipDeviceScheduleMask;
  require(flags < 2 * hipDeviceLmemResizeToMax && !(schedule & (schedule - 1)), "the device flags are invalid");
}

void checkConfig(hipFuncCache_t config) {
  require(static_cast<unsigned>(config) <= hipFuncCachePreferEqual, "there is no such cache preference");
}

void checkConfig(hipSharedMemConfig config) {
  require(static_cast<unsigned>(config) <= hipSharedMemBankSizeEightByte, "there is no such bank size");
}

void resetDevice(Device &device) {
  device.drain();
  texture::destroyAll(device);
  graph::Memory::freeAll(device);
  device.reset();
}

void Init(unsigned flags) {
  require(!flags, "the flags must be 0");
  deviceAt(0);
}

void InitDevice(int device, unsigned deviceFlags, unsigned flags) {
  require(flags <= hipInitDeviceFlagsAreValid, "the flags are unknown");
  if (flags)
    DevicePrimaryCtxSetFlags(device, deviceFlags);
  deviceAt(device).context();
}

void GetDeviceCount(int *count) {
  pointee(count) = 0;
  deviceAt(0);
  *count = Runtime::get().devices().size();
}

void GetDevice(int *device) { pointee(device) = currentDevice().index(); }

void DeviceGet(hipDevice_t *device, int ordinal) {
  hipDevice_t &result = pointee(device);
  result = deviceAt(ordinal).index();
}

void SetValidDevices(int *devices, int count) {
  require(count >= 0 && count <= std::ssize(Runtime::get().devices()) && (devices || !count), "the list is invalid");
  for (int i = 0; i < count; ++i)
    deviceAt(devices[i]);
  if (count)
    SetDevice(devices[0]);
}

void DeviceSynchronize() { currentDevice().synchronize(); }

void DeviceReset() {
  resetDevice(currentDevice());
  currentDevice().flags = 0;
  preferences().cache = hipFuncCachePreferNone;
  preferences().banks = hipSharedMemBankSizeFourByte;
}

void GetDeviceFlags(unsigned *flags) { pointee(flags) = currentDevice().flags; }
void GetScheduleFlags(unsigned *flags) { pointee(flags) = currentDevice().flags & hipDeviceScheduleMask; }
void SetDeviceFlags(unsigned flags) { DevicePrimaryCtxSetFlags(currentDevice().index(), flags); }

void DeviceGetLimit(size_t *value, hipLimit_t limit) {
  size_t &result = pointee(value);
  if (limit == hipLimitMaxL2FetchGranularity)
    result = preferences().fetchBytes;
  else if (limit == hipLimitDevRuntimePendingLaunchCount)
    result = preferences().pendingLaunches;
  else if (limit == hipLimitPersistingL2CacheSize)
    result = propertiesOf(currentDevice()).persistingL2CacheMaxSize;
  else
    result = currentDevice().limit(limitOf(limit));
}

void DeviceSetLimit(hipLimit_t limit, size_t value) {
  if (limit == hipLimitMaxL2FetchGranularity) {
    require(value <= 128, "the granularity is at most 128 bytes");
    preferences().fetchBytes = value;
  } else if (limit == hipLimitDevRuntimePendingLaunchCount) {
    preferences().pendingLaunches = value;
  } else if (limit != hipLimitPersistingL2CacheSize) { // As in CUDA, that one is clamped to the device's maximum: 0.
    currentDevice().setLimit(limitOf(limit), value);
  }
}

/// No line of any cache persists.
void CtxResetPersistingL2Cache() { currentDevice().checkHealth(); }

void DeviceGetCacheConfig(hipFuncCache_t *config) { pointee(config) = preferences().cache; }

void DeviceSetCacheConfig(hipFuncCache_t config) {
  checkConfig(config);
  preferences().cache = config;
}

void DeviceGetSharedMemConfig(hipSharedMemConfig *config) { pointee(config) = preferences().banks; }

void DeviceSetSharedMemConfig(hipSharedMemConfig config) {
  checkConfig(config);
  preferences().banks = config == hipSharedMemBankSizeDefault ? hipSharedMemBankSizeFourByte : config;
}

void DeviceCanAccessPeer(int *canAccess, int device, int peer) {
  int &result = pointee(canAccess);
  result = deviceAt(device).canAccessPeer(deviceAt(peer));
}

void DeviceEnablePeerAccess(int peer, unsigned flags) {
  require(!flags, "the flags must be 0");
  currentDevice().setPeerAccess(deviceAt(peer), true);
}

void DeviceDisablePeerAccess(int peer) { currentDevice().setPeerAccess(deviceAt(peer), false); }

void DeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int device, int peer) {
  int &result = pointee(value);
  require(attribute >= hipDevP2PAttrPerformanceRank && attribute <= hipDevP2PAttrHipArrayAccessSupported,
          "there is no such attribute");
  bool reaches = deviceAt(device).canAccessPeer(deviceAt(peer));
  require(device != peer, "a device is not its own peer", Status::InvalidDevice);
  result = attribute != hipDevP2PAttrPerformanceRank && reaches;
}

} // namespace chip::api
