#pragma once

#include <llvm/IR/Module.h>

namespace chip {

/// Turns the constant expressions that instructions use into instructions.
void expandConstantExpressions(llvm::Module &module);

} // namespace chip
