#pragma once

#include <llvm/IR/Module.h>

namespace chip {

/// Replaces each scalar type by `map(type)`, which has its size, in aggregates, constants, attributes and intrinsics'
/// names. Globals and functions are replaced, so pointers to them do not survive. Allocas stay in address space 0, and
/// so do byval parameters of kernels; where space 0 moves, a cast follows them.
void remapTypes(llvm::Module &module, llvm::function_ref<llvm::Type *(llvm::Type *)> map);

} // namespace chip
