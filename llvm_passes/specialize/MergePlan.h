// How many blocks one work-group should run, and along which axis.
#pragma once

#include "support/Target.h"

#include <llvm/IR/Function.h>

namespace chip {

struct MergePlan {
  unsigned axis = 0, factor = 1;
};

/// What the launch allows, whatever the kernel.
unsigned largestMergeFactor(const Target &target);

/// The kernel is as BlockDependence needs it.
MergePlan planMerge(llvm::Function &kernel, const Target &target);

} // namespace chip
