#pragma once

namespace llvm {
class DominatorTree;
class Loop;
class Module;
} // namespace llvm

namespace chip {

/// Notes, before they are inlined, that the bitcode libraries' loops never wait for a thread of their own block.
void exemptLibrariesFromWaits(llvm::Module &module);

/// Whether leaving `loop`, which is simplified, may depend on what another thread has yet to write, with no barrier
/// to let that thread run.
bool mayWaitForThread(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

/// Whether a loop with a barrier on every trip may go on until another block does something.
bool mayWaitAsBlock(const llvm::Loop &loop, const llvm::DominatorTree &dominators);

/// Whether every trip of `loop` does the same until another thread of the block changes shared memory.
bool onlyPollsSharedMemory(const llvm::Loop &loop);

} // namespace chip
