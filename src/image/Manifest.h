// What the runtime knows of a module without reading its SPIR-V.
#pragma once

#include "image/Bytes.h"

#include <string>

namespace chip {

/// One source-level argument's place in the parameter block, which has CUDA's layout.
struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct KernelInfo {
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t parameterBytes = 0;
  uint32_t staticSharedBytes = 0;
  /// From __launch_bounds__; 0 where not given.
  uint32_t maxThreadsPerBlock = 0;
  uint32_t minBlocksPerMultiprocessor = 0;
  /// Reaches printf, assert or a trap, so the host has records to drain after it.
  bool writesRecords = false;
  bool usesHeap = false;
  /// Why this kernel can run nowhere, with the source line; empty for most.
  std::string unsupported;
};

/// A device variable that the host can name.
struct VariableInfo {
  std::string name;
  uint64_t offset = 0;
  uint64_t size = 0;
};

struct Initializer {
  uint64_t offset = 0;
  Bytes bytes;
};

/// The 8 bytes at `offset` hold the segment's address plus `target`.
struct Relocation {
  uint64_t offset = 0;
  uint64_t target = 0;
};

/// All of a module's device variables, in one allocation that is zero where no initialiser says otherwise.
struct Segment {
  uint64_t size = 0;
  uint64_t alignment = 1;
  std::vector<Initializer> initializers;
  std::vector<Relocation> relocations;
};

struct Manifest {
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
  Segment segment;
};

} // namespace chip
