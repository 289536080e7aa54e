#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Gives one work-item per thread CUDA's semantics, using barriers and subgroup operations only where the whole
/// work-group or subgroup reaches them.
void lowerToThreadMode(llvm::Module &module, Target &target);

} // namespace chip
