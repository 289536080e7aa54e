// The table from which one driver launch runs a sequence of block-mode launches. Its address is the kernel's argument.
//
// Workers draw tasks in order, and each waits until the tasks of all earlier launches are done. A worker therefore
// only ever waits for workers that are running, however few of them the driver runs at once.
#pragma once

#include <cstdint>

namespace chip::abi {

/// Some work-groups of one launch, numbered along x, then y, then z.
struct SequenceTask {
  /// Device address of the launch's parameter block.
  uint64_t parameters;
  /// Which of the sequence's kernels runs.
  uint32_t kernel;
  /// The number of tasks of earlier launches.
  uint32_t earlierTasks;
  uint32_t firstGroup, endGroup;
  uint32_t groupsX, groupsY;
};

/// Followed by the tasks. The last worker to leave sets the counters back to 0.
struct SequenceHeader {
  uint32_t tasks, workers;
  alignas(64) uint32_t drawn;
  alignas(64) uint32_t done;
};

} // namespace chip::abi
