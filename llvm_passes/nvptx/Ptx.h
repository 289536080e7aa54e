// From kernel form to PTX for NVIDIA's OpenCL driver.
#pragma once

#include "support/Pipeline.h"

namespace chip {

Bytes compileToPtx(llvm::Module &module, Target &target);

/// Part of building the kernel form: the math functions become libdevice's.
void linkLibdevice(llvm::Module &module, Target &target);
void lowerBuiltinsToPtx(llvm::Module &module, Target &target);
/// Uses the single instructions that LLVM would expand into several.
void selectPtxInstructions(llvm::Module &module, Target &target);

} // namespace chip
