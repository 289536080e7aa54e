// What differs between blocks that differ in one coordinate, seen from threads with the same index.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace chip {

struct BlockDependence {
  /// The kernel has one exit, and no constant expressions.
  BlockDependence(llvm::Function &kernel, unsigned axis);

  /// What runs between a branch that the blocks may take differently and the place where they meet again.
  struct Region {
    llvm::Instruction *branch;
    llvm::SetVector<llvm::BasicBlock *> blocks;
    llvm::BasicBlock *join;
    /// The branch depends on data, so the blocks will often disagree.
    bool unpredictable = false;
  };

  /// Instructions that each block must run for itself, and shared variables of which each needs its own.
  llvm::SetVector<llvm::Value *> varying;
  std::vector<Region> regions;
  /// False if the blocks may disagree on a loop's end, or on reaching a barrier or warp operation.
  bool canRunInStep = true;
};

} // namespace chip
