#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Has blocks start in the order of their indices, as on a GPU, so that one can wait for an earlier one.
void startBlocksInOrder(llvm::Module &module, Target &target);

} // namespace chip
