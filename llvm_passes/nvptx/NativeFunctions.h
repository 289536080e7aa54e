// Functions of the device library that are one instruction on NVIDIA's GPUs. Stored code holds them whole and by name,
// so every other device just inlines them.
#pragma once

#include "support/Pipeline.h"

namespace chip {

/// In the compiler: keeps the optimiser from inlining them or changing their parameters.
void keepNativeFunctions(llvm::Module &module);
void selectNativeFunctions(llvm::Module &module, Target &target);

} // namespace chip
