// Everything that the JIT may know of a device. Passes ask this, never a vendor's name.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace chip {

enum class ExecutionMode {
  /// One work-item per thread, SPIR-V to the driver.
  Thread,
  /// One work-item per block, warps as vectors, SPIR-V to the driver.
  Block,
  /// One work-item per thread, PTX to the driver.
  Ptx,
};

struct Capabilities {
  ExecutionMode mode = ExecutionMode::Thread;

  /// The newest SPIR-V that the driver takes is 1.spirvMinor.
  uint32_t spirvMinor = 0;
  std::vector<std::string> spirvExtensions;
  /// PTX mode: 90 for sm_90.
  uint32_t computeCapability = 0;

  bool fp64 = false;
  bool fp16 = false;
  bool int64Atomics = false;
  bool floatAtomics = false;
  bool genericAddressSpace = false;
  /// Subgroups of exactly 32 can be required, and they run independently of each other.
  bool subgroups = false;
  /// Division and square root of floats are correctly rounded with the backend's build options.
  bool exactDivideSqrt = false;

  /// Block mode: warps may become vectors; otherwise every kernel takes the scalar scheduler.
  bool vectorizer = false;
  /// Block mode: llvm.masked.* intrinsics, imported by name, reach the driver's code generator.
  bool maskedIntrinsics = false;
  /// Block mode: the width of the processor's vector registers.
  uint32_t vectorBits = 128;

  uint32_t maxThreadsPerGroup = 0;
  uint32_t localMemoryBytes = 0;
  uint32_t maxParameterBytes = 0;
  uint32_t computeUnits = 1;

  bool operator==(const Capabilities &) const = default;
};

} // namespace chip
