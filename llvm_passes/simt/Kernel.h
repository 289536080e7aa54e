// Small services for the passes that rewrite a kernel's threads.
#pragma once

#include "support/LaunchInfo.h"

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace chip {

/// Calls a builtin at which threads may wait for each other.
llvm::CallInst *createSync(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments = {});

/// The most threads that a block of this variant can have.
unsigned maxThreads(const Target &target);

std::array<llvm::Value *, 3> loadBlockSize(llvm::IRBuilder<> &builder, const Target &target);

/// Replaces `thread_idx` by `axes`, and `lane_id` by what follows from the `linear` index.
void replaceThreadIndices(llvm::Module &module, llvm::ArrayRef<llvm::Value *> axes, llvm::Value *linear);

/// Gives each cycle one entry.
void makeReducible(llvm::Function &function);

/// For functions that call each other without a cycle.
void inlineAndErase(llvm::ArrayRef<llvm::Function *> functions);

/// Inlines every call of a function of the bitcode library `name`, and of what that calls.
void inlineLibrary(llvm::Module &module, const Target &target, const std::string &name);

} // namespace chip
