// Memory layouts that the runtime, the JIT and the bitcode libraries share. Freestanding.
#pragma once

#include <stdint.h>

namespace chip::abi {

constexpr const char *entryPoint = "chip_kernel";
constexpr uint32_t warpSize = 32;
constexpr uint32_t maxThreadsPerBlock = 1024;
constexpr uint32_t maxParameterBytes = 4096;

/// A kernel's one argument is the user's parameters, padded to 8 bytes, followed by this.
struct LaunchInfo {
  /// Device address of the module's variables.
  uint64_t segment;
  /// Device address of the device's Services.
  uint64_t services;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t dynamicSharedBytes;
  uint32_t unused;
};

constexpr uint32_t launchInfoOffset(uint32_t parameterBytes) { return (parameterBytes + 7) & ~7u; }

} // namespace chip::abi
