// In lock-step, lanes that have parted from the rest stand still. That matters if the rest wait for them.
#pragma once

#include "block/Shapes.h"
#include "support/Target.h"

namespace chip {

/// Whether every wait in the kernel ends as it would if each thread ran on its own.
bool isLockStepExact(const Shapes &shapes);

/// Rewrites the kernel so that lanes note what they wait for and meet at one place, where lock-step is exact. `shapes`
/// is for the gang that will run it, and is useless afterwards.
void gatherWaits(llvm::Function &kernel, const BlockTree &tree, const Shapes &shapes, Target &target);

} // namespace chip
