// Turns straight-through code into something that a loop can suspend and resume.
#pragma once

#include "support/Target.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

/// A loop of bitcode/simt.
struct ResumeLoop {
  llvm::StringRef name;
  llvm::SmallVector<llvm::Value *> arguments;
  /// How many threads one work-item runs. With more than one, each has its own copy of what outlives a suspension.
  unsigned threads = 1;
  /// It may resume a thread at abi::deadlockSite.
  bool findsDeadlocks = false;
};

/// Hands the kernel from `start` on to `loop`, suspending at each of `points`, which are in program order. Every thread
/// must pass `start` exactly once, before any of `points`. Returns what the loop passes to `__chip_resume` after the
/// request.
llvm::SmallVector<llvm::Value *> splitAtSyncPoints(llvm::Instruction &start, llvm::ArrayRef<llvm::CallInst *> points,
                                                   const ResumeLoop &loop, Target &target);

} // namespace chip
