// The environment variables that the runtime reads.
#pragma once

#include "support/Log.h"

#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

namespace chip {

/// What CHIP_DISABLE can take away.
enum class Feature {
  BlockMode,
  Vectorizer,
  Specialization,
  Subgroups,
  Fp64,
  Fp16,
  FloatAtomics,
  GenericAddressSpace,
  Usm,
  FineSvm,
  Svm,
  CommandBuffers,
  Count,
};

/// An empty string means that no choice was made.
struct Options {
  std::string backend, platform, device, deviceType;
  std::optional<std::string> visibleDevices;
  log::Level logLevel = log::Level::Warning;
  std::bitset<static_cast<size_t>(Feature::Count)> disabledFeatures;
  /// Empty where there is no cache.
  std::string cacheFolder;
  uint64_t cacheBytes = 0;
  uint64_t jitTimeoutSeconds = 0;
  std::string jitFlags, dumpFolder, traceFile;
  bool sanitizeMemory = false;
  /// Why a variable was refused. The runtime does not start with one.
  std::string problem;

  bool disabled(Feature feature) const { return disabledFeatures[static_cast<size_t>(feature)]; }
};

/// From the environment as it is now.
Options readOptions();
/// From the environment as it was at the first call.
const Options &options();

struct OptionHelp {
  std::string name, defaultValue, help;
};
std::vector<OptionHelp> describeOptions();

} // namespace chip
