#pragma once

#include "image/Capabilities.h"

namespace llvm {
class TargetMachine;
}

namespace chip {

/// LLVM's NVPTX target. It makes PTX, and tells the optimiser in every mode that threads diverge.
llvm::TargetMachine &gpuMachine(const Capabilities &capabilities);

} // namespace chip
