// What devices report of themselves.
#include "api/Devices.h"
#include "core/Module.h"
#include "core/texture/Array.h"
#include "image/DeviceAbi.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>

namespace chip::api {

namespace {

template <size_t Count> void assign(int (&field)[Count], const size_t (&values)[Count]) {
  std::copy_n(values, Count, field);
}

void describeIdentity(hipDeviceProp_t &p, const Device &device) {
  const backend::DeviceInfo &info = device.info();
  info.name.copy(p.name, sizeof p.name - 1);
  std::strcpy(p.gcnArchName, "spirv64");
  // The compute capability is that of the features that work, on every device.
  p.major = 8;
  // Drivers need not tell a device's address or UUID, yet programs tell devices apart by them.
  p.pciBusID = device.index();
  uint64_t madeUp[] = {std::hash<std::string>()(info.platform + info.name), device.index() + uint64_t{1}};
  bool hasUuid = info.uuid != decltype(info.uuid){};
  std::memcpy(p.uuid.bytes, hasUuid ? static_cast<const void *>(info.uuid.data()) : madeUp, sizeof p.uuid.bytes);
}

void describeExecution(hipDeviceProp_t &p, const Device &device) {
  const DeviceTraits &traits = device.traits();
  bool ptx = traits.capabilities.mode == ExecutionMode::Ptx;
  p.warpSize = abi::warpSize;
  p.multiProcessorCount = traits.capabilities.computeUnits;
  p.maxThreadsPerBlock = traits.maxThreadsPerBlock;
  p.maxThreadsPerMultiProcessor = ptx ? 2048 : p.maxThreadsPerBlock;
  p.maxBlocksPerMultiProcessor = ptx ? 16 : 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    p.maxThreadsDim[axis] = std::min(maxBlockSize[axis], traits.maxThreadsPerBlock);
    p.maxGridSize[axis] = maxGridSize[axis];
  }
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.sharedMemPerBlockOptin = traits.maxSharedBytes;
  // Programs that fill what CUDA gives without asking would leave room for one block on a multiprocessor.
  p.sharedMemPerBlock = ptx ? std::min(traits.maxSharedBytes, 48u << 10) : traits.maxSharedBytes;
  p.sharedMemPerMultiprocessor = p.maxSharedMemoryPerMultiProcessor = traits.maxSharedBytes;
  // Programs divide by these.
  p.clockRate = p.clockInstructionRate = device.info().clockKilohertz ? device.info().clockKilohertz : 1'000'000;
  p.singleToDoublePrecisionPerfRatio = traits.capabilities.fp64 ? 2 : 64;
  p.deviceOverlap = p.asyncEngineCount = p.concurrentKernels = p.streamPrioritiesSupported = p.cooperativeLaunch = 1;
  p.arch = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0};
}

void describeMemory(hipDeviceProp_t &p, const Device &device) {
  bool shared = device.traits().sharesHostMemory;
  p.totalGlobalMem = device.info().memoryBytes;
  p.totalConstMem = 64 << 10;
  p.memPitch = INT_MAX;
  p.l2CacheSize = std::min<uint64_t>(device.info().cacheBytes, INT_MAX);
  // No driver tells these two, and programs divide by the bandwidth that they imply.
  p.memoryClockRate = p.clockRate;
  p.memoryBusWidth = 128;
  p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.memoryPoolsSupported = 1;
  p.hostRegisterSupported = p.hostRegisterReadOnlySupported = p.globalL1CacheSupported = p.localL1CacheSupported = 1;
  p.integrated = device.info().type == backend::DeviceType::Cpu;
  p.pageableMemoryAccess = p.pageableMemoryAccessUsesHostPageTables = p.canUseHostPointerForRegisteredMem = shared;
  p.concurrentManagedAccess = p.directManagedMemAccessFromHost = p.hostNativeAtomicSupported = p.isLargeBar = shared;
}

void describeTextures(hipDeviceProp_t &p) {
  using namespace texture;
  p.textureAlignment = p.surfaceAlignment = baseAlignment;
  p.texturePitchAlignment = pitchAlignment;
  p.maxTexture1D = p.maxTexture1DMipmap = p.maxSurface1D = maxWidth;
  p.maxTexture1DLinear = maxLinearTexels;
  p.maxTextureCubemap = p.maxSurfaceCubemap = maxLayeredSize;
  assign(p.maxTexture2DLinear, {maxWidth, maxHeight, maxPitch});
  for (auto *field : {&p.maxTexture2D, &p.maxTexture2DMipmap, &p.maxTexture2DGather, &p.maxSurface2D})
    assign(*field, {maxWidth, maxHeight});
  for (auto *field : {&p.maxTexture3D, &p.maxTexture3DAlt, &p.maxSurface3D})
    assign(*field, {max3DSize, max3DSize, max3DSize});
  for (auto *field : {&p.maxTexture1DLayered, &p.maxSurface1DLayered})
    assign(*field, {maxLayeredSize, maxLayers});
  for (auto *field : {&p.maxTextureCubemapLayered, &p.maxSurfaceCubemapLayered})
    assign(*field, {maxLayeredSize, maxLayers / 6 * 6});
  for (auto *field : {&p.maxTexture2DLayered, &p.maxSurface2DLayered})
    assign(*field, {maxLayeredSize, maxLayeredSize, maxLayers});
}

uint64_t attributeOf(const hipDeviceProp_t &p, hipDeviceAttribute_t attribute) {
  switch (attribute) {
#define CHIP_HIP_ATTRIBUTE(number, hip, value)                                                                         \
  case hipDeviceAttribute##hip: return value;
#define CHIP_ATTRIBUTE(number, hip, cuda, driver, value) CHIP_HIP_ATTRIBUTE(number, hip, value)
#include <chip/api/device_attributes.def>
  }
  fail(Status::InvalidValue, "there is no such attribute");
}

/// How many of the properties that `wanted` sets the device has.
int matches(const hipDeviceProp_t &p, const hipDeviceProp_t &wanted) {
  auto meets = [&](auto... fields) { return ((wanted.*fields && p.*fields >= wanted.*fields) + ...); };
  using P = hipDeviceProp_t;
  return (wanted.name[0] && !std::strncmp(p.name, wanted.name, sizeof p.name)) +
         meets(&P::major, &P::totalGlobalMem, &P::sharedMemPerBlock, &P::maxThreadsPerBlock, &P::clockRate,
               &P::multiProcessorCount, &P::l2CacheSize, &P::integrated, &P::concurrentManagedAccess);
}

} // namespace

const hipDeviceProp_t &propertiesOf(const Device &device) {
  static const auto *all = [] {
    auto *made = new std::vector<hipDeviceProp_t>;
    for (const auto &each : Runtime::get().devices()) {
      hipDeviceProp_t &p = made->emplace_back();
      describeIdentity(p, *each);
      describeExecution(p, *each);
      describeMemory(p, *each);
      describeTextures(p);
    }
    return made;
  }();
  return (*all)[device.index()];
}

void GetDeviceProperties(hipDeviceProp_t *properties, int device) {
  hipDeviceProp_t &result = pointee(properties);
  result = propertiesOf(deviceAt(device));
}

void DeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  int &result = pointee(value);
  result = std::min<uint64_t>(attributeOf(propertiesOf(deviceAt(device)), attribute), INT_MAX);
}

void ChooseDevice(int *device, const hipDeviceProp_t *wanted) {
  auto score = [&](const auto &candidate) { return matches(propertiesOf(*candidate), pointee(wanted)); };
  int best = pointee(device) = deviceAt(0).index();
  for (const auto &candidate : Runtime::get().devices())
    if (score(candidate) > score(&deviceAt(best)))
      best = candidate->index();
  *device = best;
}

void DeviceComputeCapability(int *major, int *minor, hipDevice_t device) {
  DeviceGetAttribute(major, hipDeviceAttributeComputeCapabilityMajor, device);
  DeviceGetAttribute(minor, hipDeviceAttributeComputeCapabilityMinor, device);
}

void DeviceGetName(char *name, int length, hipDevice_t device) {
  require(name && length > 0, "there is no room for the name");
  std::snprintf(name, length, "%s", propertiesOf(deviceAt(device)).name);
}

void DeviceGetUuid(hipUUID *uuid, hipDevice_t device) { pointee(uuid) = propertiesOf(deviceAt(device)).uuid; }
void DeviceTotalMem(size_t *bytes, hipDevice_t device) { pointee(bytes) = deviceAt(device).info().memoryBytes; }

void DeviceGetPCIBusId(char *busId, int length, int device) {
  const hipDeviceProp_t &p = propertiesOf(deviceAt(device));
  require(busId && length > 0 &&
              std::snprintf(busId, length, "%04x:%02x:%02x.0", p.pciDomainID, p.pciBusID, p.pciDeviceID) < length,
          "there is no room for the bus id");
}

void DeviceGetByPCIBusId(int *device, const char *busId) {
  int &result = pointee(device);
  unsigned domain = 0, bus = 0, slot = 0;
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the widths rule out overflow
  if (std::sscanf(&pointee(busId), "%8x:%2x:%2x", &domain, &bus, &slot) != 3) {
    domain = 0;
    require(std::sscanf(busId, "%2x:%2x", &bus, &slot) == 2, "the bus id is malformed");
  }
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  require(!domain && !slot, "no device has this bus id", Status::InvalidDevice);
  result = deviceAt(bus).index();
}

} // namespace chip::api
