#include "backend/Level0/Description.h"

#include <algorithm>
#include <set>

namespace chip::backend::level0 {
namespace {

using Extensions = std::set<std::string>;

std::string versionText(uint32_t version) {
  return std::to_string(version >> 16) + '.' + std::to_string(version & 0xffff);
}

Extensions extensionsOf(ze_driver_handle_t driver) {
  Extensions names;
  for (auto &extension : ZE_LIST(ze_driver_extension_properties_t, zeDriverGetExtensionProperties, driver))
    names.emplace(extension.name);
  return names;
}

void describeModules(Description &result, const Extensions &extensions) {
  ze_float_atomic_ext_properties_t atomics{};
  ze_device_module_properties_t module{.pNext = extensions.contains(floatAtomicsExtension) ? &atomics : nullptr};
  ZE_CALL(zeDeviceGetModuleProperties, result.device, &module);
  if (module.spirvVersionSupported >> 16 != 1)
    throw Error(Error::Unsupported, "its driver takes no SPIR-V");

  Capabilities &capabilities = result.info.capabilities;
  capabilities.spirvMinor = module.spirvVersionSupported & 0xffff;
  capabilities.fp64 = module.flags & ZE_DEVICE_MODULE_FLAG_FP64;
  capabilities.fp16 = module.flags & ZE_DEVICE_MODULE_FLAG_FP16;
  capabilities.int64Atomics = module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  capabilities.exactDivideSqrt = module.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  capabilities.maxParameterBytes = module.maxArgumentsSize;
  // Level Zero's SPIR-V environment requires it.
  capabilities.genericAddressSpace = true;

  auto adds = [](uint32_t flags) {
    return (flags & ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD) && (flags & ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD);
  };
  capabilities.floatAtomics = adds(atomics.fp32Flags) && (!capabilities.fp64 || adds(atomics.fp64Flags));
  if (capabilities.floatAtomics)
    capabilities.spirvExtensions.emplace_back("SPV_EXT_shader_atomic_float_add");
}

void describeGroups(Description &result) {
  ze_device_compute_properties_t compute{};
  ZE_CALL(zeDeviceGetComputeProperties, result.device, &compute);
  result.maxGroupSize = {compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ};
  result.maxGroups = {compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ};

  Capabilities &capabilities = result.info.capabilities;
  capabilities.maxThreadsPerGroup = compute.maxTotalGroupSize;
  capabilities.localMemoryBytes = compute.maxSharedLocalMemory;
  capabilities.subgroups = std::ranges::count(compute.subGroupSizes, 32u) > 0;
}

void describeEngines(Description &result, bool integrated) {
  constexpr uint32_t copies = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  constexpr uint32_t both = copies | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  auto groups = ZE_LIST(ze_command_queue_group_properties_t, zeDeviceGetCommandQueueGroupProperties, result.device);
  auto find = [&](uint32_t flags) -> std::optional<uint32_t> {
    auto group = std::ranges::find(groups, flags, [](auto &properties) { return properties.flags & both; });
    return group == groups.end() ? std::nullopt : std::optional<uint32_t>(group - groups.begin());
  };
  if (!find(both))
    throw Error(Error::Unsupported, "it has no engine that both computes and copies");
  result.computeGroup = *find(both);
  result.maxPatternBytes = groups[result.computeGroup].maxMemoryFillPatternSize;
  if (!integrated)
    result.copyGroup = find(copies);
}

void describeMemory(Description &result, const Extensions &extensions, bool integrated) {
  ze_device_memory_access_properties_t access{};
  ZE_CALL(zeDeviceGetMemoryAccessProperties, result.device, &access);
  auto memories = ZE_LIST(ze_device_memory_properties_t, zeDeviceGetMemoryProperties, result.device);
  if (memories.empty() ||
      !(access.deviceAllocCapabilities & access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW))
    throw Error(Error::Unsupported, "its kernels cannot reach both device and host memory");
  result.migratesSharedMemory =
      !integrated && (access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW);

  DeviceInfo &info = result.info;
  info.memoryStrategies = {MemoryStrategy::Usm};
  // Allocations are made from the first memory.
  info.memoryBytes = memories[0].totalSize;
  info.maxAllocationBytes = extensions.contains(relaxedLimitsExtension)
                                ? info.memoryBytes
                                : std::min(info.memoryBytes, result.maxPlainAllocationBytes);
  for (auto &cache : ZE_LIST(ze_device_cache_properties_t, zeDeviceGetCacheProperties, result.device))
    info.cacheBytes = std::max<uint64_t>(info.cacheBytes, cache.cacheSize);
}

} // namespace

Description describe(ze_driver_handle_t driver, ze_device_handle_t device) {
  Description result{driver, device};
  ZE_CALL(zeDriverGetApiVersion, driver, &result.apiVersion);
  if (result.apiVersion < oldestVersion)
    throw Error(Error::Unsupported, "its driver implements Level Zero " + versionText(result.apiVersion) + ", and " +
                                        versionText(oldestVersion) + " is needed");
  ze_driver_properties_t driverProperties{};
  ZE_CALL(zeDriverGetProperties, driver, &driverProperties);
  ze_device_properties_t properties{};
  ZE_CALL(zeDeviceGetProperties, device, &properties);
  if (properties.type != ZE_DEVICE_TYPE_GPU)
    throw Error(Error::Unsupported, "it is not a GPU");

  DeviceInfo &info = result.info;
  info.name = properties.name;
  info.vendorId = properties.vendorId;
  info.vendor = info.vendorId == 0x8086 ? "Intel(R) Corporation" : "unknown";
  info.platform = "Level Zero";
  info.driverVersion = std::to_string(driverProperties.driverVersion) + ", API " + versionText(result.apiVersion);
  std::ranges::copy(properties.uuid, info.uuid.begin());
  info.clockKilohertz = properties.coreClockRate * 1000;
  // Like a multiprocessor, a subslice is what a group runs on.
  info.capabilities.computeUnits = std::max(1u, properties.numSlices * properties.numSubslicesPerSlice);
  result.maxPlainAllocationBytes = properties.maxMemAllocSize;
  result.ticksPerSecond = properties.timerResolution;
  result.timestampBits = properties.timestampValidBits;

  Extensions extensions = extensionsOf(driver);
  bool integrated = properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
  info.recordsCommands = result.apiVersion >= makeVersion(1, 9) && extensions.contains(appendListsExtension) &&
                         functions.zeCommandListImmediateAppendCommandListsExp;
  describeModules(result, extensions);
  describeGroups(result);
  describeEngines(result, integrated);
  describeMemory(result, extensions, integrated);
  return result;
}

} // namespace chip::backend::level0
