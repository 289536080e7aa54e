// What the JIT is asked to compile, and what it answers.
#pragma once

#include "image/Bytes.h"
#include "image/Dim3.h"

#include <optional>
#include <string>

namespace chip {

/// A scalar or pointer in the parameter block, with its bits.
struct KnownValue {
  uint32_t offset = 0;
  uint32_t size = 0;
  uint64_t bits = 0;

  bool operator==(const KnownValue &) const = default;
};

/// What a launch promises. The empty variant is valid for every launch.
struct Variant {
  std::optional<Dim3> block;
  /// Room for dynamic shared memory; a launch may ask for less.
  uint32_t dynamicSharedBytes = 0;
  /// Blocks wait for each other, so all of them must run at once.
  bool cooperative = false;
  /// Room for each thread's recursion; 0 for the default.
  uint32_t stackBytes = 0;
  /// CHIP_SANITIZE=memory.
  bool checkMemory = false;
  /// No allocation is larger than 1 GiB.
  bool smallAllocations = false;

  std::optional<Dim3> grid;
  std::vector<KnownValue> values;
  /// Each of Opportunities::pointers is a multiple of 16.
  bool alignedPointers = false;
  /// No written pointer of Opportunities::pointers shares an allocation with another of them.
  bool distinctPointers = false;

  bool operator==(const Variant &) const = default;
};

/// How a launch's grid and block become the driver's range.
struct LaunchShape {
  /// One work-item runs a whole block.
  bool itemPerBlock = false;
  /// The work-group has the block's threads all along x.
  bool linearItems = false;
  /// Each work-group runs this many consecutive blocks along x; the last may run fewer.
  uint32_t blocksPerGroup = 1;
  /// The parameter block is past the driver's limit, so the kernel's one argument is its 64-bit device address.
  bool parametersInMemory = false;
  /// The number of work-groups, where the JIT has merged the blocks of a grid that it knows.
  std::optional<Dim3> groups;
  /// The kernel heeds LaunchInfo::backwards.
  bool reversible = false;
  /// What each running block needs of LaunchInfo::frames.
  uint64_t frameBytes = 0;
};

struct ScalarSlot {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct PointerSlot {
  uint32_t offset = 0;
  bool written = false;
};

/// The promises that would make a kernel faster.
struct Opportunities {
  /// Those that feed loop bounds, branches, strides or divisions.
  std::vector<ScalarSlot> scalars;
  std::vector<PointerSlot> pointers;
};

struct CompiledKernel {
  /// SPIR-V or PTX, with one entry point named abi::entryPoint.
  Bytes code;
  LaunchShape shape;
  Opportunities opportunities;
  /// Lines for the log, such as why the kernel was not vectorised.
  std::vector<std::string> remarks;
  /// Those that its reports of illegal accesses may name.
  std::vector<std::string> sourceFiles;
};

inline uint64_t sourceFileId(const std::string &name) { return std::hash<std::string>()(name); }

} // namespace chip
