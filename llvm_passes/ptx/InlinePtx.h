#pragma once

#include <llvm/IR/Module.h>

namespace chip {

/// Replaces inline PTX and the llvm.nvvm.* intrinsics by portable IR, which calls builtins and the device library.
/// What has no translation becomes a call of __chip_unsupported, with a description.
void lowerInlinePtx(llvm::Module &module);

} // namespace chip
