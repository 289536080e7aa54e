// What the driver and its devices say of themselves.
#include "Driver.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <dlfcn.h>

namespace chip::backend::level0 {
namespace {

constexpr uint64_t ticksPerSecond = 19'200'000;

uint32_t timestampBits() {
  static uint32_t bits = setting("TIMESTAMP_BITS", 32);
  return bits;
}

struct Machine {
  Discovery discovery;
  Processor processor;
  std::vector<ze_driver *> drivers;
};
Machine *machine = nullptr;

bool openProcessor(Machine &into) {
  void *plugin = dlopen("libchip-opencl.so", RTLD_NOW | RTLD_LOCAL);
  if (!plugin)
    return false;
  reinterpret_cast<decltype(&chipDiscoverDevices)>(dlsym(plugin, "chipDiscoverDevices"))(into.discovery);
  for (auto &device : into.discovery.devices) {
    if (device->info().type != DeviceType::Cpu)
      continue;
    into.processor = {device->info(), device->open(device->info().memoryStrategies.front())};
    into.processor.queue = into.processor.context->createQueue(0);
    return true;
  }
  return false;
}

/// Answers a query for a list; `fill(element, index)` writes one element.
template <class Element, class Fill>
ze_result_t answer(size_t available, uint32_t *count, Element *elements, Fill fill) {
  bool onlyCount = *count == 0 || !elements;
  if (*count == 0 || *count > available)
    *count = available;
  for (uint32_t index = 0; !onlyCount && index < *count; ++index)
    fill(elements[index], index);
  return ZE_RESULT_SUCCESS;
}

template <class Handle> ze_result_t answer(const std::vector<Handle> &all, uint32_t *count, Handle *handles) {
  return answer(all.size(), count, handles, [&](Handle &handle, uint32_t index) { handle = all[index]; });
}

} // namespace

uint32_t setting(const char *name, uint32_t otherwise) {
  const char *text = std::getenv((std::string("ZE_TEST_") + name).c_str());
  return text ? std::stoul(text) : otherwise;
}

uint32_t apiMinor() {
  static uint32_t minor = setting("API_MINOR", 13);
  return minor;
}

uint64_t timestamp() {
  using Ticks = std::chrono::duration<uint64_t, std::ratio<1, ticksPerSecond>>;
  static auto start = std::chrono::steady_clock::now();
  // It first wraps around after 10 ms.
  uint64_t ticks = std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - start).count();
  return (ticks - ticksPerSecond / 100) | ~uint64_t{0} << timestampBits();
}

Processor &processor() { return machine->processor; }

ze_result_t zeInit(uint32_t) {
  if (machine)
    return ZE_RESULT_SUCCESS;
  watchValidationLayer();
  auto fresh = std::make_unique<Machine>();
  if (!openProcessor(*fresh))
    return ZE_RESULT_ERROR_UNINITIALIZED;
  machine = fresh.release();
  uint32_t number = 0;
  while (machine->drivers.size() < setting("DRIVERS", 1)) {
    ze_driver *driver = machine->drivers.emplace_back(make<ze_driver>(nullptr));
    while (driver->devices.size() < setting("DEVICES", 1))
      driver->devices.emplace_back(make<ze_device>(driver))->number = number++;
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver **drivers) {
  return machine ? answer(machine->drivers, count, drivers) : ZE_RESULT_ERROR_UNINITIALIZED;
}

ze_result_t zeDriverGetApiVersion(ze_driver *, uint32_t *version) {
  *version = makeVersion(1, apiMinor());
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver *, ze_driver_properties_t *properties) {
  // Native binaries are those of the OpenCL driver.
  const DeviceInfo &info = processor().info;
  checked(properties).driverVersion = std::hash<std::string>()(info.name + info.driverVersion) | 1;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver *, uint32_t *count, ze_driver_extension_properties_t *extensions) {
  const char *names[] = {relaxedLimitsExtension, floatAtomicsExtension, appendListsExtension};
  return answer(apiMinor() >= 9 ? 3 : 2, count, extensions, [&](auto &extension, uint32_t index) {
    std::strcpy(extension.name, names[index]);
    extension.version = makeVersion(1, 0);
  });
}

ze_result_t zeDeviceGet(ze_driver *driver, uint32_t *count, ze_device **devices) {
  return answer(driver->devices, count, devices);
}

// The loader asks too, with an older structure type of the same layout.
ze_result_t zeDeviceGetProperties(ze_device *device, ze_device_properties_t *properties) {
  *properties = {.stype = properties->stype,
                 .pNext = properties->pNext,
                 .type = ZE_DEVICE_TYPE_GPU,
                 .coreClockRate = 1000,
                 .maxMemAllocSize = maxPlainAllocationBytes,
                 .numSubslicesPerSlice = processor().info.capabilities.computeUnits,
                 .numSlices = 1,
                 .timerResolution = properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                        ? ticksPerSecond
                                        : 1'000'000'000 / ticksPerSecond,
                 .timestampValidBits = timestampBits(),
                 .uuid = {0x7e, 0x57, uint8_t(device->number)},
                 .name = "Level Zero test device"};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device *, ze_device_compute_properties_t *properties) {
  checked(properties) = {.maxTotalGroupSize = maxGroupSize,
                         .maxGroupSizeX = maxGroupSize,
                         .maxGroupSizeY = maxGroupSize,
                         .maxGroupSizeZ = maxGroupSize,
                         .maxGroupCountX = UINT32_MAX,
                         .maxGroupCountY = UINT32_MAX,
                         .maxGroupCountZ = UINT32_MAX,
                         .maxSharedLocalMemory = std::min(processor().info.capabilities.localMemoryBytes, 64u << 10),
                         .numSubGroupSizes = 2,
                         .subGroupSizes = {16, processor().info.capabilities.subgroups ? 32u : 8u}};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device *, ze_device_module_properties_t *properties) {
  const Capabilities &can = processor().info.capabilities;
  auto flag = [](bool set, uint32_t value) { return set ? value : 0; };
  checked(properties).spirvVersionSupported = makeVersion(1, std::min(can.spirvMinor, 4u));
  properties->flags = flag(can.fp16, ZE_DEVICE_MODULE_FLAG_FP16) | flag(can.fp64, ZE_DEVICE_MODULE_FLAG_FP64) |
                      flag(can.int64Atomics, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  properties->fp32flags = flag(can.exactDivideSqrt, ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);
  properties->maxArgumentsSize = maxArgumentBytes;
  if (auto *atomics = static_cast<ze_float_atomic_ext_properties_t *>(properties->pNext))
    checked(atomics).fp32Flags = atomics->fp64Flags =
        flag(can.floatAtomics, ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device *, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
  return answer(GroupCount, count, groups, [](auto &group, uint32_t index) {
    checked(&group).flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    group.maxMemoryFillPatternSize = 1;
    group.numQueues = 1;
    if (index == ComputeGroup) {
      group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
      group.maxMemoryFillPatternSize = maxPatternBytes;
    }
  });
}

ze_result_t zeDeviceGetMemoryProperties(ze_device *, uint32_t *count, ze_device_memory_properties_t *memories) {
  return answer(1, count, memories, [](auto &memory, uint32_t) { checked(&memory).totalSize = memoryBytes; });
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device *, ze_device_memory_access_properties_t *properties) {
  checked(properties) = {.hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
                         .deviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
                         .sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW};
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCacheProperties(ze_device *, uint32_t *count, ze_device_cache_properties_t *caches) {
  return answer(1, count, caches, [](auto &cache, uint32_t) { checked(&cache).cacheSize = 4 << 20; });
}

ze_result_t zeDeviceGetGlobalTimestamps(ze_device *, uint64_t *host, uint64_t *device) {
  *host = std::chrono::steady_clock::now().time_since_epoch().count();
  *device = timestamp();
  return ZE_RESULT_SUCCESS;
}

} // namespace chip::backend::level0
