// From kernel form to PTX for NVIDIA's OpenCL driver.
#pragma once

#include "support/Pipeline.h"

namespace chip {

Bytes compileToPtx(llvm::Module &module, Target &target);

/// Part of building the kernel form: the math functions become libdevice's.
void linkLibdevice(llvm::Module &module, Target &target);
/// Also part of it, so that no variant folds exactly what another computes approximately.
void selectApproximations(llvm::Module &module, Target &target);
/// Also part of it, so that what is known of the pointers reaches the accesses: short copies become loads and stores.
void widenCopies(llvm::Module &module, Target &target);
bool flushesDenormals(llvm::Module &module);

} // namespace chip
