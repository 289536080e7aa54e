#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Turns the kernel form into flat form in which one work-item runs a whole block: with warps as vectors of at most
/// 16 elements where it can, and otherwise through the scalar scheduler, with a remark that says why.
void lowerToBlockMode(llvm::Module &module, Target &target);

/// PoCL puts barriers into loops that all work-items of a group enter. That multiplies its compile time, and in
/// version 7.1 it can run the code after them twice. It leaves alone what depends on the work-item's index.
void runInFirstItem(llvm::Function &kernel);

} // namespace chip
