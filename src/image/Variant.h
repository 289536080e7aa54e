// What the JIT is asked to compile, and what it answers.
#pragma once

#include "image/Bytes.h"
#include "image/Dim3.h"

#include <optional>
#include <string>

namespace chip {

/// What a launch promises. The empty variant is valid for every launch.
struct Variant {
  std::optional<Dim3> block;
  /// Room for dynamic shared memory; a launch may ask for less.
  uint32_t dynamicSharedBytes = 0;
  /// Blocks wait for each other, so all of them must run at once.
  bool cooperative = false;

  bool operator==(const Variant &) const = default;
};

/// How a launch's grid and block become the driver's range.
struct LaunchShape {
  /// One work-item runs a whole block.
  bool itemPerBlock = false;
  /// Each work-group runs this many consecutive blocks along x; the last may run fewer.
  uint32_t blocksPerGroup = 1;
  /// The parameter block is past the driver's limit, so the kernel's one argument is its 64-bit device address.
  bool parametersInMemory = false;
};

struct CompiledKernel {
  /// SPIR-V or PTX, with one entry point named abi::entryPoint.
  Bytes code;
  LaunchShape shape;
  /// Lines for the log, such as why the kernel was not vectorised.
  std::vector<std::string> remarks;
};

} // namespace chip
