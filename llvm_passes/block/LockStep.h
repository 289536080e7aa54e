// In lock-step, lanes that have parted from the rest stand still. That matters if the rest wait for them.
#pragma once

#include "block/Shapes.h"
#include "support/Target.h"

namespace chip {

/// Whether `instruction` ends as it would if each thread ran on its own, while lanes stand at `waiting` that parted
/// from its own at a condition of this shape.
bool isExact(const llvm::Instruction &instruction, llvm::ArrayRef<llvm::BasicBlock *> waiting, const Shape &condition,
             const Shapes &shapes);

/// Whether that holds for every wait of the separation's block, or of the kernel.
bool isExact(const Separation &separation, const Shapes &shapes);
bool isLockStepExact(const Shapes &shapes);

/// Rewrites the parts of the kernel that have inexact waits. In those, lanes note what they wait for and meet at one
/// place, where lock-step is exact.
void gatherWaits(llvm::Function &kernel, Gang gang, Target &target);

} // namespace chip
