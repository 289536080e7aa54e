// The one place that knows drivers by name.
#include "core/Discovery.h"
#include "image/DeviceAbi.h"
#include "support/UserFolders.h"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace chip {
namespace {

using backend::DeviceInfo;
using backend::DeviceType;
using backend::MemoryStrategy;

/// As much as GPUs commonly have. Programs that size their tiles by it then stay within a CPU's cache.
constexpr uint32_t sharedBytesCap = 96 << 10;

uint32_t hostVectorBits() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f") ? 512 : __builtin_cpu_supports("avx2") ? 256 : 128;
#else
  return 128;
#endif
}

struct Quirk {
  /// Part of the platform's name.
  const char *platform;
  std::optional<DeviceType> type;
  void (*apply)(Capabilities &);
};

void runBlocksAsVectors(Capabilities &capabilities) {
  capabilities.mode = ExecutionMode::Block;
  capabilities.vectorizer = true;
  capabilities.vectorBits = hostVectorBits();
}

void countOnlyRealCores(Capabilities &capabilities) {
  capabilities.computeUnits = std::min(capabilities.computeUnits, std::max(1u, std::thread::hardware_concurrency()));
}

void passMaskedIntrinsics(Capabilities &capabilities) { capabilities.maskedIntrinsics = true; }
void distrustSubgroups(Capabilities &capabilities) { capabilities.subgroups = false; }

constexpr Quirk quirks[] = {
    {"", DeviceType::Cpu, runBlocksAsVectors},
    // A CPU driver runs a group's subgroups in turn, so one cannot wait for another.
    {"", DeviceType::Cpu, distrustSubgroups},
    {"Portable Computing Language", DeviceType::Cpu, passMaskedIntrinsics},
    {"Intel(R) OpenCL", DeviceType::Cpu, passMaskedIntrinsics},
    // It ignores a required subgroup size.
    {"rusticl", {}, distrustSubgroups},
    // Its CPU device is a GPU's compiler, which undoes vectors and has little private memory.
    {"rusticl", DeviceType::Cpu, [](Capabilities &capabilities) { capabilities.mode = ExecutionMode::Thread; }},
    // It claims eight units on any processor, and a cooperative launch of that many blocks would never end.
    {"rusticl", DeviceType::Cpu, countOnlyRealCores},
};

void applyDisabled(Capabilities &capabilities, const Options &options) {
  if (capabilities.mode == ExecutionMode::Block && options.disabled(Feature::BlockMode))
    capabilities.mode = ExecutionMode::Thread;
  capabilities.vectorizer &= capabilities.mode == ExecutionMode::Block && !options.disabled(Feature::Vectorizer);
  capabilities.subgroups &= !options.disabled(Feature::Subgroups);
  capabilities.fp64 &= !options.disabled(Feature::Fp64);
  capabilities.fp16 &= !options.disabled(Feature::Fp16);
  capabilities.floatAtomics &= !options.disabled(Feature::FloatAtomics);
  capabilities.genericAddressSpace &= !options.disabled(Feature::GenericAddressSpace);
}

bool allowed(MemoryStrategy strategy, const Options &options) {
  switch (strategy) {
  case MemoryStrategy::Usm: return !options.disabled(Feature::Usm);
  case MemoryStrategy::FineSvm: return !options.disabled(Feature::FineSvm) && !options.disabled(Feature::Svm);
  case MemoryStrategy::CoarseSvm: return !options.disabled(Feature::Svm);
  case MemoryStrategy::DeviceAddress: break;
  }
  return true;
}

/// It crashes on a few kernels with divergent loops.
void turnOffIntelsVectorizer() { setenv("CL_CONFIG_USE_VECTORIZER", "false", 0); }

} // namespace

void prepareDrivers(const Options &options) {
  // PoCL has no device unless it can write to its own cache.
  if (!std::getenv("POCL_CACHE_DIR") && !hasRoom(userCacheFolder("pocl/kcache")))
    if (std::string scratch = scratchFolder(); !scratch.empty())
      setenv("POCL_CACHE_DIR", (scratch + "/pocl").c_str(), 0);
  // These are faults of CPU drivers with barriers, which block mode never uses.
  if (!options.disabled(Feature::BlockMode))
    return;
  // PoCL 7.1 repeats loads on the far side of a barrier, and can run the code after a loop twice.
  setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", 0);
  // Intel's runtime gives a loop with a barrier a second entry, and then miscompiles it.
  setenv("CL_CONFIG_LLVM_OPTIONS", "-jump-thread-loop-header=false", 0);
  // Its subgroups are its vectoriser.
  if (options.disabled(Feature::Subgroups))
    turnOffIntelsVectorizer();
}

void prepareCompilers(const Options &options, bool cautious) {
  if (cautious)
    turnOffIntelsVectorizer();
  // PoCL compiles for each group size, and in block mode there is only one.
  if (!options.disabled(Feature::BlockMode))
    setenv("POCL_BINARY_SPECIALIZE_WG", "1-1-1-goffs0-smallgrid", 0);
}

std::optional<DeviceTraits> decideTraits(const DeviceInfo &info, const Options &options) {
  auto strategy = std::ranges::find_if(info.memoryStrategies, [&](auto offer) {
    // Level Zero has one kind of memory, so there is nothing to fall back to.
    return info.platform == "Level Zero" || allowed(offer, options);
  });
  if (strategy == info.memoryStrategies.end())
    return {};
  Capabilities capabilities = info.capabilities;
  for (const Quirk &quirk : quirks)
    if (info.platform.find(quirk.platform) != std::string::npos && quirk.type.value_or(info.type) == info.type)
      quirk.apply(capabilities);
  applyDisabled(capabilities, options);

  bool blockMode = capabilities.mode == ExecutionMode::Block;
  return DeviceTraits{
      .capabilities = capabilities,
      .memoryStrategy = *strategy,
      .sharesHostMemory = info.type == DeviceType::Cpu && *strategy <= MemoryStrategy::FineSvm,
      .mirrorsBuffers = info.type != DeviceType::Cpu && *strategy == MemoryStrategy::DeviceAddress,
      .replaysRecordings = info.recordsCommands && !options.disabled(Feature::CommandBuffers),
      .startsTransfersSlowly = capabilities.mode == ExecutionMode::Ptx,
      .maxThreadsPerBlock =
          blockMode ? abi::maxThreadsPerBlock : std::min(capabilities.maxThreadsPerGroup, abi::maxThreadsPerBlock),
      .maxSharedBytes = blockMode ? sharedBytesCap
                        : capabilities.mode == ExecutionMode::Ptx
                            ? capabilities.localMemoryBytes
                            : std::min(capabilities.localMemoryBytes, sharedBytesCap),
  };
}

} // namespace chip
