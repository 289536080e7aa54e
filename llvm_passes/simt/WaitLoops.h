#pragma once

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace chip {

/// Whether leaving `loop`, which is simplified, may depend on what another thread has yet to write, with no barrier
/// to let that thread run.
bool mayWaitForThread(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

/// Whether every trip of `loop` does the same until another thread of the block changes shared memory.
bool onlyPollsSharedMemory(const llvm::Loop &loop);

} // namespace chip
