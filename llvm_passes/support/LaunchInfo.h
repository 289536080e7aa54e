// Reading a launch's values inside a kernel in kernel form. What the variant promises is a constant.
#pragma once

#include "support/Target.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

llvm::Function &entryPoint(llvm::Module &module);

/// The address of the abi::LaunchInfo field at `offset`.
llvm::Value *launchField(llvm::IRBuilderBase &builder, const Target &target, size_t offset);

llvm::Value *loadGridDim(llvm::IRBuilderBase &builder, const Target &target, unsigned axis);
llvm::Value *loadBlockDim(llvm::IRBuilderBase &builder, const Target &target, unsigned axis);

/// The largest extents that a launch of this variant can have.
Dim3 largestGrid(const Target &target);
Dim3 largestBlock(const Target &target);

/// Where `load` reads the parameter block, if that is a fixed place in it.
std::optional<uint32_t> parameterOffset(const llvm::LoadInst &load);

/// Promises that an `i32` load or call gives a value from `least` to `most`.
void setRange(llvm::Instruction &instruction, uint32_t least, uint32_t most);

} // namespace chip
