#include "core/Device.h"
#include "core/Module.h"
#include "image/DeviceAbi.h"
#include "jit/Variants.h"
#include "support/Demangle.h"
#include "support/Log.h"

#include <cstring>

namespace chip {
namespace {

/// The names of all kernels that have been launched. A name's address is its number.
struct Names {
  std::mutex mutex;
  std::set<std::string> texts;
};

Names &names() {
  static auto *names = new Names;
  return *names;
}

bool within(const Dim3 &size, const Dim3 &limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

std::string text(const Dim3 &size) { return concat("(", size.x, ", ", size.y, ", ", size.z, ")"); }

} // namespace

Function::Function(Module &module, const KernelInfo &info) : owner(module), kernelInfo(info) {}

Function::~Function() {
  for (auto &variants : perDevice)
    delete variants;
}

std::shared_ptr<Function> Function::share() { return {owner.shared_from_this(), this}; }

void Function::pack(void *const *arguments, uint8_t *parameters) const {
  require(arguments || kernelInfo.parameters.empty(), "the kernel's arguments are missing");
  require(kernelInfo.parameterBytes <= abi::maxParameterBytes, "the kernel's arguments take more than 32764 bytes");
  std::fill_n(parameters, kernelInfo.parameterBytes, 0);
  for (const Parameter &parameter : kernelInfo.parameters) {
    const void *argument = *arguments++;
    require(argument, "a pointer to a kernel's argument is null");
    std::memcpy(parameters + parameter.offset, argument, parameter.size);
  }
}

uint32_t Function::maxThreadsPerBlock(const Device &device) const {
  uint32_t most = device.traits().maxThreadsPerBlock;
  return kernelInfo.maxThreadsPerBlock ? std::min(most, kernelInfo.maxThreadsPerBlock) : most;
}

uint32_t Function::residentBlocks(const Device &device, uint32_t blockThreads, size_t dynamicSharedBytes) const {
  uint32_t sharedLimit = device.traits().maxSharedBytes;
  if (blockThreads - 1 >= maxThreadsPerBlock(device) || dynamicSharedBytes > sharedLimit ||
      kernelInfo.staticSharedBytes + dynamicSharedBytes > sharedLimit)
    return 0;
  if (device.capabilities().mode != ExecutionMode::Ptx)
    return 1;
  // What every such GPU holds: 1024 threads of 64 registers in 16 blocks, with room to round shared memory up.
  uint32_t warps = (blockThreads + abi::warpSize - 1) / abi::warpSize;
  size_t sharedBytes = kernelInfo.staticSharedBytes + 2 * dynamicSharedBytes + 2048;
  return std::clamp<size_t>(std::min<size_t>(32 / warps, (64 << 10) / sharedBytes), 1, 16);
}

void Function::validate(const Device &device, const LaunchConfig &config) const {
  const DeviceTraits &traits = device.traits();
  auto refuse = [&](Status status, const auto &...cause) {
    fail(status, "kernel ", demangle(kernelInfo.name), " cannot run on ", device.info().name, ": ", cause...);
  };
  if (!within(config.grid, maxGridSize))
    refuse(Status::InvalidConfiguration, "a grid of ", text(config.grid), " is empty or past ", text(maxGridSize));
  if (!within(config.block, maxBlockSize) || config.block.count() > traits.maxThreadsPerBlock)
    refuse(Status::InvalidConfiguration, "a block of ", text(config.block), " is empty, or past ", text(maxBlockSize),
           " or ", traits.maxThreadsPerBlock, " threads");
  if (config.block.count() > maxThreadsPerBlock(device))
    refuse(Status::InvalidValue, "its launch bounds allow ", kernelInfo.maxThreadsPerBlock, " threads in a block");
  if (config.dynamicSharedBytes > traits.maxSharedBytes ||
      kernelInfo.staticSharedBytes + config.dynamicSharedBytes > traits.maxSharedBytes)
    refuse(Status::InvalidValue, kernelInfo.staticSharedBytes, " bytes of static and ", config.dynamicSharedBytes,
           " of dynamic shared memory are past the limit of ", traits.maxSharedBytes);
  if (kernelInfo.parameterBytes > abi::maxParameterBytes)
    refuse(Status::InvalidValue, "its arguments take more than ", abi::maxParameterBytes, " bytes");
  if (config.cooperative) {
    uint64_t most = uint64_t{residentBlocks(device, config.block.count(), config.dynamicSharedBytes)} *
                    traits.capabilities.computeUnits;
    if (config.grid.count() > most)
      refuse(Status::CooperativeLaunchTooLarge, "only ", most, " such blocks can run at once");
  }
  if (!kernelInfo.unsupported.empty()) {
    // Programs often leave a launch's code unread.
    if (!refusalLogged.exchange(true))
      log::error("kernel ", demangle(kernelInfo.name), " cannot run: ", kernelInfo.unsupported);
    refuse(Status::NotSupported, kernelInfo.unsupported);
  }
}

jit::Variants &Function::variants(Device &device) {
  std::atomic<jit::Variants *> &slot = perDevice[device.index()];
  if (jit::Variants *existing = slot.load(std::memory_order_acquire)) [[likely]]
    return *existing;
  jit::Builder &builder = device.builder();
  std::lock_guard lock(names().mutex);
  nameNumber = reinterpret_cast<uintptr_t>(&*names().texts.insert(kernelInfo.name).first);
  if (!slot)
    slot = new jit::Variants(builder, owner.program(), kernelInfo,
                             device.traits().maxSharedBytes - kernelInfo.staticSharedBytes);
  return *slot;
}

std::string Function::nameOf(uint64_t number) {
  std::lock_guard lock(names().mutex);
  for (const std::string &name : names().texts)
    if (reinterpret_cast<uintptr_t>(&name) == number)
      return demangle(name);
  return "?";
}

} // namespace chip
