#include "backend/Level0/Kernel.h"

#include "backend/common/DriverScope.h"
#include "backend/common/Launches.h"
#include "image/DeviceAbi.h"

#include <algorithm>

namespace chip::backend::level0 {
namespace {

/// Also destroys the log, which a driver makes for failed builds too.
std::string takeText(ze_module_build_log_handle_t log) {
  size_t size = 0;
  ze_result_t result = ZE_TRY(zeModuleBuildLogGetString, log, &size, nullptr);
  if (result == ZE_RESULT_ERROR_INVALID_NULL_HANDLE)
    return "(ZE_ENABLE_HANDLE_LIFETIME withholds the log of a failed build)";
  std::vector<char> text(size + 1);
  if (result == ZE_RESULT_SUCCESS)
    ZE_TRY(zeModuleBuildLogGetString, log, &size, text.data());
  ZE_TRY(zeModuleBuildLogDestroy, log);
  return text.data();
}

Owned<ze_module_handle_t> build(const Session &session, uint32_t format, ByteView code, const std::string &extraFlags) {
  std::string flags = "-ze-opt-greater-than-4GB-buffer-required ";
  if (session.description.info.capabilities.exactDivideSqrt)
    flags += "-ze-fp32-correctly-rounded-divide-sqrt ";
  flags += extraFlags;
  ze_module_desc_t source{
      .format = format, .inputSize = code.size(), .pInputModule = code.data(), .pBuildFlags = flags.c_str()};

  DriverScope scope;
  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  ze_result_t result =
      ZE_TRY(zeModuleCreate, session.context.get(), session.description.device, &source, &module, &log);
  std::string text = log ? takeText(log) : "";
  try {
    check(result, "zeModuleCreate");
  } catch (const Error &error) {
    throw Error(error.kind == Error::Driver ? Error::BuildFailed : error.kind, error.what() + (":\n" + text));
  }
  return {module, functions.zeModuleDestroy};
}

Owned<ze_kernel_handle_t> entryPointOf(ze_module_handle_t module) {
  ze_kernel_desc_t options{.pKernelName = abi::entryPoint};
  return ZE_CREATE(zeKernelCreate, zeKernelDestroy, module, &options);
}

} // namespace

ZeKernel::ZeKernel(const Session &session, uint32_t format, ByteView code, const std::string &extraFlags)
    : description(session.description), module(build(session, format, code, extraFlags)),
      kernel(entryPointOf(module.get())), maxThreads(description.info.capabilities.maxThreadsPerGroup) {
  ZE_CALL(zeKernelSetIndirectAccess, kernel.get(),
          ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
              ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
  ze_kernel_properties_t properties{};
  ZE_CALL(zeKernelGetProperties, kernel.get(), &properties);
  if (uint32_t limit = properties.maxSubgroupSize * properties.maxNumSubgroups)
    maxThreads = std::min(maxThreads, limit);
}

Bytes ZeKernel::nativeBinary() {
  size_t size = 0;
  if (ZE_TRY(zeModuleGetNativeBinary, module.get(), &size, nullptr) != ZE_RESULT_SUCCESS || size == 0)
    return {};
  Bytes binary(size);
  return ZE_TRY(zeModuleGetNativeBinary, module.get(), &size, binary.data()) == ZE_RESULT_SUCCESS ? binary : Bytes();
}

void ZeKernel::checkShape(const Launch &launch) const {
  auto within = [](Dim3 size, Dim3 limit) { return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z; };
  checkGroupSize(launch, maxThreads);
  if (!within(launch.groupSize, description.maxGroupSize) || !within(launch.groups, description.maxGroups)) [[unlikely]]
    throw Error(Error::OutOfResources, "a dimension of the block or the grid is too large for the device");
}

void ZeKernel::append(ze_command_list_handle_t list, const Launch &launch) {
  checkShape(launch);
  std::lock_guard lock(mutex);
  if (launch.groupSize != groupSize) {
    groupSize = {0, 0, 0};
    ZE_CALL(zeKernelSetGroupSize, kernel.get(), launch.groupSize.x, launch.groupSize.y, launch.groupSize.z);
    groupSize = launch.groupSize;
  }
  if (!std::ranges::equal(argument, launch.argument)) {
    argument.clear();
    ZE_CALL(zeKernelSetArgumentValue, kernel.get(), 0, launch.argument.size(), launch.argument.data());
    argument.assign(launch.argument.begin(), launch.argument.end());
  }
  ze_group_count_t groups{launch.groups.x, launch.groups.y, launch.groups.z};
  ZE_CALL(zeCommandListAppendLaunchKernel, list, kernel.get(), &groups, nullptr, 0, nullptr);
}

} // namespace chip::backend::level0
