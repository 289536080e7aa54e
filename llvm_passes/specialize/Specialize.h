// These report what a launch could usefully promise in Target::opportunities, and use what the variant does promise.
#pragma once

#include "support/Pipeline.h"

namespace chip {

void specializeScalars(llvm::Module &module, Target &target);
/// Marks pointer arguments as aligned, their accesses as independent, and loads that no store can reach as invariant.
void specializePointers(llvm::Module &module, Target &target);
/// Where the grid is known and large, has each work-group of a GPU run several blocks at once.
void mergeBlocks(llvm::Module &module, Target &target);

} // namespace chip
