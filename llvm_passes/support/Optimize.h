#pragma once

#include <llvm/IR/Module.h>

namespace llvm {
class TargetMachine;
}

namespace chip {

/// Runs a pipeline written as for `opt -passes=`. LLVM's own vectorisers stay off in the default pipelines.
void runPipeline(llvm::Module &module, llvm::StringRef pipeline, llvm::TargetMachine *machine = nullptr);

} // namespace chip
