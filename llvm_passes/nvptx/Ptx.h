// From kernel form to PTX for NVIDIA's OpenCL driver.
#pragma once

#include "support/Pipeline.h"

namespace chip {

Bytes compileToPtx(llvm::Module &module, Target &target);

/// Part of building the kernel form: the math functions become libdevice's.
void linkLibdevice(llvm::Module &module, Target &target);
/// Also part of it, so that no variant folds exactly what another computes approximately.
void selectApproximations(llvm::Module &module, Target &target);
bool flushesDenormals(llvm::Module &module);
void lowerBuiltinsToPtx(llvm::Module &module, Target &target);
/// Uses the single instructions that LLVM would expand into several.
void selectPtxInstructions(llvm::Module &module, Target &target);

} // namespace chip
