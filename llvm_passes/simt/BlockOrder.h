#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Has blocks start in the order of their indices, as on a GPU, so that one can wait for an earlier one.
void startBlocksInOrder(llvm::Module &module, Target &target);

/// In block mode, startBlocksInOrder only gives the kernel this attribute, and overlapBlocks does the rest.
constexpr const char *waitsForBlocksAttribute = "chip-waits-for-blocks";

} // namespace chip
