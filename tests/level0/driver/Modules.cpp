// Modules and kernels, built by the OpenCL driver.
#include "Driver.h"
#include "image/DeviceAbi.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <spirv/unified1/spirv.hpp>

namespace chip::backend::level0 {
namespace {

constexpr size_t headerWords = 5;

/// The OpenCL driver takes more than this device claims to.
void checkSpirv(ze_device *device, ByteView code) {
  std::vector<uint32_t> words(code.size() / 4 + 1);
  std::memcpy(words.data(), code.data(), code.size());
  if (words.size() <= headerWords || words[0] != spv::MagicNumber)
    throw Error(Error::BuildFailed, "this is not SPIR-V");
  ze_device_module_properties_t properties{};
  zeDeviceGetModuleProperties(device, &properties);
  demand(makeVersion(words[1] >> 16, words[1] >> 8 & 0xff) <= properties.spirvVersionSupported,
         "the SPIR-V must not be newer than the device's");

  for (size_t at = headerWords; at < words.size() && words[at] >> 16; at += words[at] >> 16) {
    auto text = [&](size_t operand) { return std::string(reinterpret_cast<const char *>(&words.at(at + operand))); };
    if ((words[at] & 0xffff) == spv::OpExtension)
      demand(text(1) == "SPV_EXT_shader_atomic_float_add", "the SPIR-V must use only the device's extensions");
    if ((words[at] & 0xffff) == spv::OpExtInstImport)
      demand(text(2) == "OpenCL.std", "the SPIR-V must use only the OpenCL instruction set");
  }
}

/// The OpenCL driver makes a whole group wait at a subgroup's barrier. It runs a subgroup as one vector, so a fence is
/// all that one needs.
Bytes fenceSubgroups(ByteView code) {
  std::vector<uint32_t> words(code.size() / 4);
  std::memcpy(words.data(), code.data(), words.size() * 4);
  std::set<uint32_t> subgroupScopes;
  for (size_t at = headerWords; at + 3 < words.size() && words[at] >> 16; at += words[at] >> 16) {
    if (words[at] == (4 << 16 | spv::OpConstant) && words[at + 3] == spv::ScopeSubgroup)
      subgroupScopes.insert(words[at + 2]);
    if (words[at] == (4 << 16 | spv::OpControlBarrier) && subgroupScopes.contains(words[at + 1])) {
      words.erase(words.begin() + at);
      words[at] = 3 << 16 | spv::OpMemoryBarrier;
    }
  }
  const auto *start = reinterpret_cast<const uint8_t *>(words.data());
  return {start, start + words.size() * 4};
}

/// Answers a query that first gives the size, then the bytes.
ze_result_t answer(const void *bytes, size_t available, size_t *size, void *out) {
  if (out) {
    demand(*size >= available, "the buffer must be large enough");
    std::memcpy(out, bytes, available);
  }
  *size = available;
  return ZE_RESULT_SUCCESS;
}

} // namespace

ze_result_t zeModuleCreate(ze_context *context, ze_device *device, const ze_module_desc_t *source, ze_module **module,
                           ze_module_build_log **log) {
  ByteView bytes(checked(source).pInputModule, source->inputSize);
  bool isNative = source->format == ZE_MODULE_FORMAT_NATIVE;
  std::shared_ptr<Kernel> code;
  std::string complaint;
  try {
    if (!isNative)
      checkSpirv(device, bytes);
    Unlocked unlocked;
    code = isNative ? processor().context->load(bytes) : processor().context->build(fenceSubgroups(bytes), "");
  } catch (const Error &error) {
    complaint = error.what();
  }
  if (log) {
    // The validation layer lets nobody destroy the log of a failed build, so that must not hold up the context.
    *log = make<ze_module_build_log>(code ? static_cast<Object *>(context) : device);
    (*log)->text = complaint;
  }
  if (!code)
    return isNative ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  *module = make<ze_module>(context);
  (*module)->device = device;
  (*module)->code = std::move(code);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDestroy(ze_module *module) {
  // The last modules go at exit, when the OpenCL driver may have shut down.
  static auto *retired = new std::vector<std::shared_ptr<Kernel>>;
  retired->push_back(module->code);
  return destroy(module);
}

ze_result_t zeModuleGetNativeBinary(ze_module *module, size_t *size, uint8_t *out) {
  Bytes binary = module->code->nativeBinary();
  return answer(binary.data(), binary.size(), size, out);
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log *log) { return destroy(log); }

ze_result_t zeModuleBuildLogGetString(ze_module_build_log *log, size_t *size, char *out) {
  return answer(log->text.c_str(), log->text.size() + 1, size, out);
}

ze_result_t zeKernelCreate(ze_module *module, const ze_kernel_desc_t *options, ze_kernel **kernel) {
  if (std::strcmp(checked(options).pKernelName, abi::entryPoint) != 0)
    return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  *kernel = make<ze_kernel>(module);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel *kernel) { return destroy(kernel); }

ze_result_t zeKernelSetGroupSize(ze_kernel *kernel, uint32_t x, uint32_t y, uint32_t z) {
  Dim3 size{x, y, z};
  demand(size.count() > 0 && size.count() <= maxGroupSize, "the group must be within the device's limits");
  kernel->groupSize = size;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel *kernel, uint32_t index, size_t bytes, const void *value) {
  demand(index == 0 && value && bytes <= maxArgumentBytes, "the argument must be within the device's limits");
  kernel->argument.assign(static_cast<const uint8_t *>(value), static_cast<const uint8_t *>(value) + bytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel *kernel, uint32_t flags) {
  kernel->indirectAccess = flags;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelGetProperties(ze_kernel *, ze_kernel_properties_t *properties) {
  checked(properties) = {.numKernelArgs = 1, .maxSubgroupSize = 32, .maxNumSubgroups = maxGroupSize / 32};
  return ZE_RESULT_SUCCESS;
}

} // namespace chip::backend::level0
