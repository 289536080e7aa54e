// The types and constants of the Level Zero specification that we use. The packaged loader comes without headers.
#pragma once

#include <cstddef>
#include <cstdint>

namespace chip::backend::level0 {

using ze_driver_handle_t = struct ze_driver *;
using ze_device_handle_t = struct ze_device *;
using ze_context_handle_t = struct ze_context *;
using ze_command_list_handle_t = struct ze_command_list *;
using ze_event_pool_handle_t = struct ze_event_pool *;
using ze_event_handle_t = struct ze_event *;
using ze_module_handle_t = struct ze_module *;
using ze_module_build_log_handle_t = struct ze_module_build_log *;
using ze_kernel_handle_t = struct ze_kernel *;

constexpr uint32_t makeVersion(uint32_t major, uint32_t minor) { return major << 16 | minor; }

enum ze_result_t : uint32_t {
  ZE_RESULT_SUCCESS = 0,
  ZE_RESULT_NOT_READY = 1,
  ZE_RESULT_ERROR_DEVICE_LOST = 0x70000001,
  ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY = 0x70000002,
  ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY = 0x70000003,
  ZE_RESULT_ERROR_MODULE_BUILD_FAILURE = 0x70000004,
  ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET = 0x70000006,
  ZE_RESULT_ERROR_UNINITIALIZED = 0x78000001,
  ZE_RESULT_ERROR_UNSUPPORTED_FEATURE = 0x78000003,
  ZE_RESULT_ERROR_INVALID_ARGUMENT = 0x78000004,
  ZE_RESULT_ERROR_INVALID_NULL_HANDLE = 0x78000005,
  ZE_RESULT_ERROR_UNSUPPORTED_SIZE = 0x78000009,
  ZE_RESULT_ERROR_INVALID_NATIVE_BINARY = 0x7800000f,
  ZE_RESULT_ERROR_INVALID_KERNEL_NAME = 0x78000011,
  ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION = 0x78000013,
};

enum : uint32_t {
  ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES = 0x1,
  ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES = 0x4,
  ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES = 0x5,
  ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES = 0x6,
  ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES = 0x7,
  ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES = 0x8,
  ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES = 0x9,
  ZE_STRUCTURE_TYPE_CONTEXT_DESC = 0xd,
  ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC = 0xe,
  ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC = 0xf,
  ZE_STRUCTURE_TYPE_EVENT_POOL_DESC = 0x10,
  ZE_STRUCTURE_TYPE_EVENT_DESC = 0x11,
  ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC = 0x15,
  ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC = 0x16,
  ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES = 0x17,
  ZE_STRUCTURE_TYPE_MODULE_DESC = 0x1b,
  ZE_STRUCTURE_TYPE_KERNEL_DESC = 0x1d,
  ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES = 0x1e,
  ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES = 0x10003,
  ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC = 0x20001,
  ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 = 0x20006,

  ZE_INIT_FLAG_GPU_ONLY = 1,
  ZE_DEVICE_TYPE_GPU = 1,
  ZE_DEVICE_PROPERTY_FLAG_INTEGRATED = 1,
  ZE_DEVICE_MODULE_FLAG_FP16 = 1,
  ZE_DEVICE_MODULE_FLAG_FP64 = 2,
  ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS = 4,
  ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT = 1 << 6,
  ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD = 1 << 1,
  ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD = 1 << 17,
  ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE = 1,
  ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY = 2,
  ZE_MEMORY_ACCESS_CAP_FLAG_RW = 1,
  ZE_COMMAND_QUEUE_FLAG_IN_ORDER = 2,
  ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS = 2,
  ZE_COMMAND_QUEUE_PRIORITY_NORMAL = 0,
  ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH = 2,
  ZE_COMMAND_LIST_FLAG_IN_ORDER = 8,
  ZE_EVENT_POOL_FLAG_HOST_VISIBLE = 1,
  ZE_EVENT_SCOPE_FLAG_HOST = 4,
  ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE = 1,
  ZE_MEMORY_TYPE_UNKNOWN = 0,
  ZE_MEMORY_TYPE_HOST = 1,
  ZE_MEMORY_TYPE_DEVICE = 2,
  ZE_MEMORY_TYPE_SHARED = 3,
  ZE_MODULE_FORMAT_IL_SPIRV = 0,
  ZE_MODULE_FORMAT_NATIVE = 1,
  ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST = 1,
  ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE = 2,
  ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED = 4,
};

constexpr const char *floatAtomicsExtension = "ZE_extension_float_atomics";
constexpr const char *relaxedLimitsExtension = "ZE_experimental_relaxed_allocation_limits";
constexpr const char *appendListsExtension = "ZE_experimental_immediate_command_list_append";

/// How each structure starts.
#define ZE_HEADER(type)                                                                                                \
  static constexpr uint32_t structureType = ZE_STRUCTURE_TYPE_##type;                                                  \
  uint32_t stype = structureType;                                                                                      \
  void *pNext = nullptr

struct ze_driver_properties_t {
  ZE_HEADER(DRIVER_PROPERTIES);
  uint8_t uuid[16];
  uint32_t driverVersion;
};

struct ze_driver_extension_properties_t {
  char name[256];
  uint32_t version;
};

struct ze_device_properties_t {
  ZE_HEADER(DEVICE_PROPERTIES_1_2);
  uint32_t type, vendorId, deviceId, flags, subdeviceId, coreClockRate;
  uint64_t maxMemAllocSize;
  uint32_t maxHardwareContexts, maxCommandQueuePriority, numThreadsPerEU, physicalEUSimdWidth;
  uint32_t numEUsPerSubslice, numSubslicesPerSlice, numSlices;
  /// In ticks per second.
  uint64_t timerResolution;
  uint32_t timestampValidBits, kernelTimestampValidBits;
  uint8_t uuid[16];
  char name[256];
};

struct ze_device_compute_properties_t {
  ZE_HEADER(DEVICE_COMPUTE_PROPERTIES);
  uint32_t maxTotalGroupSize, maxGroupSizeX, maxGroupSizeY, maxGroupSizeZ;
  uint32_t maxGroupCountX, maxGroupCountY, maxGroupCountZ;
  uint32_t maxSharedLocalMemory, numSubGroupSizes, subGroupSizes[8];
};

struct ze_device_module_properties_t {
  ZE_HEADER(DEVICE_MODULE_PROPERTIES);
  uint32_t spirvVersionSupported, flags, fp16flags, fp32flags, fp64flags, maxArgumentsSize, printfBufferSize;
  uint8_t nativeKernelSupported[16];
};

struct ze_float_atomic_ext_properties_t {
  ZE_HEADER(FLOAT_ATOMIC_EXT_PROPERTIES);
  uint32_t fp16Flags, fp32Flags, fp64Flags;
};

struct ze_command_queue_group_properties_t {
  ZE_HEADER(COMMAND_QUEUE_GROUP_PROPERTIES);
  uint32_t flags;
  size_t maxMemoryFillPatternSize;
  uint32_t numQueues;
};

struct ze_device_memory_properties_t {
  ZE_HEADER(DEVICE_MEMORY_PROPERTIES);
  uint32_t flags, maxClockRate, maxBusWidth;
  uint64_t totalSize;
  char name[256];
};

struct ze_device_memory_access_properties_t {
  ZE_HEADER(DEVICE_MEMORY_ACCESS_PROPERTIES);
  uint32_t hostAllocCapabilities, deviceAllocCapabilities, sharedSingleDeviceAllocCapabilities;
  uint32_t sharedCrossDeviceAllocCapabilities, sharedSystemAllocCapabilities;
};

struct ze_device_cache_properties_t {
  ZE_HEADER(DEVICE_CACHE_PROPERTIES);
  uint32_t flags;
  size_t cacheSize;
};

struct ze_context_desc_t {
  ZE_HEADER(CONTEXT_DESC);
  uint32_t flags;
};

struct ze_command_queue_desc_t {
  ZE_HEADER(COMMAND_QUEUE_DESC);
  uint32_t ordinal, index, flags, mode, priority;
};

struct ze_command_list_desc_t {
  ZE_HEADER(COMMAND_LIST_DESC);
  uint32_t commandQueueGroupOrdinal, flags;
};

struct ze_copy_region_t {
  uint32_t originX, originY, originZ, width, height, depth;
};

struct ze_group_count_t {
  uint32_t groupCountX, groupCountY, groupCountZ;
};

struct ze_event_pool_desc_t {
  ZE_HEADER(EVENT_POOL_DESC);
  uint32_t flags, count;
};

struct ze_event_desc_t {
  ZE_HEADER(EVENT_DESC);
  uint32_t index, signal, wait;
};

struct ze_device_mem_alloc_desc_t {
  ZE_HEADER(DEVICE_MEM_ALLOC_DESC);
  uint32_t flags, ordinal;
};

struct ze_host_mem_alloc_desc_t {
  ZE_HEADER(HOST_MEM_ALLOC_DESC);
  uint32_t flags;
};

struct ze_relaxed_allocation_limits_exp_desc_t {
  ZE_HEADER(RELAXED_ALLOCATION_LIMITS_EXP_DESC);
  uint32_t flags;
};

struct ze_memory_allocation_properties_t {
  ZE_HEADER(MEMORY_ALLOCATION_PROPERTIES);
  uint32_t type;
  uint64_t id, pageSize;
};

struct ze_module_desc_t {
  ZE_HEADER(MODULE_DESC);
  uint32_t format;
  size_t inputSize;
  const uint8_t *pInputModule;
  const char *pBuildFlags;
  const void *pConstants;
};

struct ze_kernel_desc_t {
  ZE_HEADER(KERNEL_DESC);
  uint32_t flags;
  const char *pKernelName;
};

struct ze_kernel_properties_t {
  ZE_HEADER(KERNEL_PROPERTIES);
  uint32_t numKernelArgs, requiredGroupSizeX, requiredGroupSizeY, requiredGroupSizeZ;
  uint32_t requiredNumSubGroups, requiredSubgroupSize, maxSubgroupSize, maxNumSubgroups;
  uint32_t localMemSize, privateMemSize, spillMemSize;
  uint8_t uuid[32];
};

#undef ZE_HEADER

} // namespace chip::backend::level0
