// From a stored module's flat form to the kernel form of docs/architecture.md.
#pragma once

#include "support/Pipeline.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

/// Runs the passes below, and those of llvm_passes/specialize.
void buildKernelForm(llvm::Module &module, Target &target);

/// Where the variant asks for checks, notes the source lines of the accesses that checkAccesses will check.
void markAccesses(llvm::Module &module, Target &target);
/// Makes abi::entryPoint, which calls the kernel with values from one parameter block, and drops the other kernels.
void wrapKernel(llvm::Module &module, Target &target);
/// For sources compiled with --ftz=true.
void flushDenormals(llvm::Module &module, Target &target);
void linkLibraries(llvm::Module &module, Target &target);
/// Leaves relaxed atomics alone, with fences around those that were ordered.
void relaxAtomics(llvm::Module &module, Target &target);
/// `scope` is a __chip_scope.
llvm::CallInst *createFence(llvm::IRBuilderBase &builder, unsigned scope);
void removeRecursion(llvm::Module &module, Target &target);
void inlineFunctions(llvm::Module &module, Target &target);
void checkAccesses(llvm::Module &module, Target &target);
/// Replaces the builtins that the parameter block or the variant answers.
void resolveLaunchBuiltins(llvm::Module &module, Target &target);
void sizeSharedMemory(llvm::Module &module, Target &target);
void readArgumentsInPlace(llvm::Module &module, Target &target);
/// Gives division by zero, and of the least integer by -1, a result where a processor would trap.
void guardDivisions(llvm::Module &module, Target &target);
void resolveSpaceQueries(llvm::Module &module, Target &target);
void localizeConstants(llvm::Module &module, Target &target);

} // namespace chip
