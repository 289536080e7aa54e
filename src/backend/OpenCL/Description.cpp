#include "backend/OpenCL/Description.h"

#include <algorithm>
#include <optional>

namespace chip::backend::opencl {
namespace {

struct Queries {
  cl_device_id device;
  std::string extensions = ' ' + text(CL_DEVICE_EXTENSIONS) + ' ';

  template <class Value = cl_ulong> Value get(cl_device_info name) const {
    return query<Value>(clGetDeviceInfo, device, name);
  }
  template <class Value> std::vector<Value> list(cl_device_info name) const {
    return queryList<Value>(clGetDeviceInfo, device, name);
  }
  std::string text(cl_device_info name) const { return queryText(clGetDeviceInfo, device, name); }
  bool has(const std::string &extension) const { return extensions.find(' ' + extension + ' ') != std::string::npos; }
};

std::optional<uint32_t> newestSpirvMinor(const Queries &device) {
  std::string versions = device.text(CL_DEVICE_IL_VERSION);
  for (int minor = 6; minor >= 0; --minor)
    if (versions.find("SPIR-V_1." + std::to_string(minor)) != std::string::npos)
      return minor;
  return std::nullopt;
}

std::vector<std::string> spirvExtensions(const Queries &device) {
  if (device.has("cl_khr_spirv_queries")) {
    auto names = device.list<const char *>(CL_DEVICE_SPIRV_EXTENSIONS_KHR);
    return {names.begin(), names.end()};
  }
  static constexpr std::pair<const char *, const char *> implied[] = {
      {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"},
      {"cl_khr_expect_assume", "SPV_KHR_expect_assume"},
      {"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions"},
      {"cl_khr_kernel_clock", "SPV_KHR_shader_clock"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add"},
      {"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_min_max"},
      {"cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"}};
  std::vector<std::string> names;
  for (auto [extension, name] : implied)
    if (device.has(extension))
      names.emplace_back(name);
  return names;
}

bool addsFloatsAtomically(const Queries &device, cl_device_info type) {
  constexpr cl_ulong everywhere = CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT;
  return device.has("cl_ext_float_atomics") && (device.get(type) & everywhere) == everywhere;
}

/// What a block can have on each chip, which is CUDA's limit less 1 KiB: the driver keeps a few bytes for
/// itself. It reports the 48 KiB that OpenCL C gets.
uint32_t sharedBytesInPtx(uint32_t computeCapability) {
  switch (computeCapability) {
  case 70: return 95 << 10;
  case 75: return 63 << 10;
  case 80: return 162 << 10;
  case 90:
  case 100: return 226 << 10;
  default: return computeCapability > 80 ? 98 << 10 : 0;
  }
}

Capabilities capabilitiesOf(const Queries &device) {
  Capabilities result;
  result.maxThreadsPerGroup = device.get<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  result.localMemoryBytes = device.get(CL_DEVICE_LOCAL_MEM_SIZE);
  result.maxParameterBytes = device.get<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE);
  result.computeUnits = device.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);

  // PoCL's CUDA device answers NVIDIA's queries too, but takes no PTX.
  bool isNvidia = device.has("cl_nv_device_attribute_query") && device.has("cl_nv_compiler_options");
  if (isNvidia) {
    result.mode = ExecutionMode::Ptx;
    result.computeCapability = device.get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                               device.get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    result.localMemoryBytes = std::max(result.localMemoryBytes, sharedBytesInPtx(result.computeCapability));
    // Drivers offer more, but only to PTX 8.1 and later.
    result.maxParameterBytes = std::min(result.maxParameterBytes, 4352u);
    // These come with PTX, whatever the driver offers to OpenCL C.
    result.fp64 = result.fp16 = result.int64Atomics = result.floatAtomics = true;
    result.genericAddressSpace = result.subgroups = result.exactDivideSqrt = true;
    return result;
  }

  std::optional<uint32_t> minor = newestSpirvMinor(device);
  if (!minor)
    throw Error(Error::Unsupported, "its driver takes no SPIR-V");
  result.spirvMinor = *minor;
  result.spirvExtensions = spirvExtensions(device);
  result.fp64 = device.has("cl_khr_fp64");
  result.fp16 = device.has("cl_khr_fp16");
  result.int64Atomics = device.has("cl_khr_int64_base_atomics") && device.has("cl_khr_int64_extended_atomics");
  result.floatAtomics = addsFloatsAtomically(device, CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT) &&
                        (!result.fp64 || addsFloatsAtomically(device, CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT));
  result.genericAddressSpace = device.text(CL_DEVICE_VERSION).starts_with("OpenCL 2.") ||
                               device.get<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT);
  result.subgroups = device.has("cl_intel_required_subgroup_size") && device.has("cl_khr_subgroup_ballot") &&
                     device.has("cl_khr_subgroup_shuffle") &&
                     std::ranges::count(device.list<size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL), 32);
  result.exactDivideSqrt = device.get(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  if (device.get(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
    result.vectorBits = std::max(128u, 32 * device.get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  return result;
}

std::vector<MemoryStrategy> memoryStrategiesOf(const Queries &device) {
  std::vector<MemoryStrategy> strategies;
  if (device.has("cl_intel_unified_shared_memory") && device.get(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) &&
      device.get(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL))
    strategies.push_back(MemoryStrategy::Usm);
  cl_ulong svm = device.get(CL_DEVICE_SVM_CAPABILITIES);
  if (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
    strategies.push_back(MemoryStrategy::FineSvm);
  if (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)
    strategies.push_back(MemoryStrategy::CoarseSvm);
  if (device.has("cl_ext_buffer_device_address"))
    strategies.push_back(MemoryStrategy::DeviceAddress);
  if (strategies.empty())
    throw Error(Error::Unsupported,
                "its memory has no addresses: the driver offers none of USM, SVM and cl_ext_buffer_device_address");
  return strategies;
}

} // namespace

Description describe(cl_platform_id platform, cl_device_id id) {
  Queries device{id};
  if (!device.get<cl_bool>(CL_DEVICE_AVAILABLE))
    throw Error(Error::Unsupported, "its driver reports it as unavailable");
  if (device.get<cl_uint>(CL_DEVICE_ADDRESS_BITS) != 64)
    throw Error(Error::Unsupported, "its addresses are not 64 bits wide");

  DeviceInfo info;
  info.name = device.text(CL_DEVICE_NAME);
  info.vendor = device.text(CL_DEVICE_VENDOR);
  info.platform = queryText(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  info.driverVersion = device.text(CL_DRIVER_VERSION);
  info.vendorId = device.get<cl_uint>(CL_DEVICE_VENDOR_ID);
  if (device.has("cl_khr_device_uuid"))
    info.uuid = device.get<decltype(info.uuid)>(CL_DEVICE_UUID_KHR);
  cl_ulong type = device.get(CL_DEVICE_TYPE);
  info.type = type & CL_DEVICE_TYPE_GPU   ? DeviceType::Gpu
              : type & CL_DEVICE_TYPE_CPU ? DeviceType::Cpu
                                          : DeviceType::Accelerator;
  info.memoryBytes = device.get(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.maxAllocationBytes = device.get(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.cacheBytes = device.get(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.clockKilohertz = device.get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000;
  info.capabilities = capabilitiesOf(device);
  info.memoryStrategies = memoryStrategiesOf(device);

  bool runsInHostMemory = info.type == DeviceType::Cpu &&
                          (device.get(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) &&
                          (device.get(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL);
  return {platform, id, std::move(info), runsInHostMemory, device.has("cl_khr_priority_hints")};
}

} // namespace chip::backend::opencl
