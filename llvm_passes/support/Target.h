// What every JIT pass is given, and how it refuses a kernel.
#pragma once

#include "image/Capabilities.h"
#include "image/Manifest.h"
#include "image/Variant.h"

#include <functional>
#include <stdexcept>

namespace chip {

/// The address spaces of the flat form.
enum AddressSpace : unsigned { FlatSpace = 0, GlobalSpace = 1, SharedSpace = 3 };

/// The kernel cannot run on this device; the message names the feature.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Target {
  Capabilities capabilities;
  Variant variant;
  KernelInfo kernel;
  /// The folder with the bitcode libraries.
  std::string libraryFolder;
  /// If set, called with the name of each pass that has run.
  std::function<void(const char *)> afterPass;
  /// Where the __restrict__ pointers are in the parameter block.
  std::vector<uint32_t> restrictedPointers;

  /// Filled in by passes, for the runtime.
  LaunchShape shape;
  Opportunities opportunities;
  std::vector<std::string> remarks, sourceFiles;
};

} // namespace chip
