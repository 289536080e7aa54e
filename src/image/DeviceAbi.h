// Memory layouts that the runtime, the JIT and the bitcode libraries share. Freestanding.
#pragma once

#include <stdint.h>

namespace chip::abi {

constexpr const char *entryPoint = "chip_kernel";
constexpr uint32_t warpSize = 32;
constexpr uint32_t maxThreadsPerBlock = 1024;
constexpr uint32_t maxParameterBytes = 32764;

/// A kernel's one argument is the user's parameters, padded to 8 bytes, followed by this.
struct LaunchInfo {
  /// Device address of the module's variables.
  uint64_t segment;
  /// Device address of the stream's Services.
  uint64_t services;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t dynamicSharedBytes;
  /// Nonzero if all blocks run at once.
  uint16_t cooperative;
  /// Nonzero if a reversible kernel is to run its blocks from the last to the first.
  uint16_t backwards;
  /// The runtime's number for the kernel, which reports repeat.
  uint64_t kernel;
  /// Device address of an AllocationTable, where accesses are checked.
  uint64_t allocations;
  /// Device address of the room for variables that do not fit a stack.
  uint64_t frames;
};

/// In the order of their addresses.
struct AllocationTable {
  uint64_t count;
  struct {
    uint64_t start, end;
  } ranges[1];
};

constexpr uint32_t launchInfoOffset(uint32_t parameterBytes) { return (parameterBytes + 7) & ~7u; }

/// Why a thread ended early.
struct Report {
  enum Kind : uint32_t {
    /// `values` are the addresses of the condition, the file and the function.
    Assert,
    Trap,
    Deadlock,
    StackOverflow,
    /// A grid barrier outside a cooperative launch.
    NotCooperative,
    /// `values` are the address and the size of the access, and the source file's id.
    IllegalRead,
    IllegalWrite,
    /// As above, with an offset in a variable for the address, and that variable's size in the size's upper half.
    IllegalSharedRead,
    IllegalSharedWrite,
  };
  uint32_t kind;
  uint32_t line;
  uint32_t block[3];
  uint32_t thread[3];
  uint64_t kernel;
  uint64_t values[3];
};

constexpr uint32_t maxReports = 64;

/// Followed by a bitmap with one bit for each granule, set where it is in use.
struct Heap {
  uint64_t data;
  uint32_t granules;
  /// Where the next search starts.
  uint32_t rover;
};

constexpr uint32_t heapGranuleBytes = 16;
constexpr uint32_t lockCount = 1024;

/// One for each stream, in device memory. The host reads it only while no kernel of that stream runs.
struct Services {
  /// A word in coherent host memory, set by whoever writes a report or a record; 0 if there is no such memory.
  uint64_t doorbell;
  uint64_t heap;
  /// On a device without 64-bit atomics, the lockCount words with which all of its streams emulate them.
  uint64_t locks;
  /// printf's records. Each is its 32-bit length in words, then what image/PrintfFormat.h describes. A length of 0
  /// ends them early.
  uint64_t records;
  uint64_t recordCapacityWords;

  uint32_t recordWords;
  uint32_t lostRecords;
  /// May be more than maxReports.
  uint32_t reportCount;
  uint32_t blocksAtBarrier;
  uint32_t barriersPassed;
  /// Of a kernel whose blocks take their indices in turn; 0 between kernels.
  uint32_t blocksStarted;
  Report reports[maxReports];
};

} // namespace chip::abi
