#pragma once

#include <llvm/IR/Module.h>

namespace chip {

/// Makes one kernel that runs the tasks of an abi::SequenceHeader. Each of `kernels` is in block mode, has its
/// parameters in memory, and has been legalised; so is the result.
std::unique_ptr<llvm::Module> joinKernels(std::vector<std::unique_ptr<llvm::Module>> kernels);

} // namespace chip
