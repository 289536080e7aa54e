// Finding and making calls of the __chip_* builtins.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace chip {

llvm::SmallVector<llvm::CallInst *> callsOf(llvm::Module &module, llvm::StringRef name);

/// The name of the function that `value` calls directly; empty for anything else.
llvm::StringRef calleeName(const llvm::Value *value);

/// Declares `name` if need be, with the types of `arguments`.
llvm::CallInst *createCall(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments = {});

/// Replaces each call of `name` by what `replacement` builds before it (null for a void call).
void replaceCalls(llvm::Module &module, llvm::StringRef name,
                  llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, llvm::CallInst &)> replacement);

unsigned constantArgument(const llvm::CallInst &call, unsigned index);

} // namespace chip
