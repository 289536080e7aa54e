#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

bool isShared(const llvm::Value *pointer);

/// The room that the module's shared variables take.
uint64_t sharedBytes(const llvm::Module &module);

/// A flat pointer to a new shared variable.
llvm::Constant *createSharedWords(llvm::Module &module, unsigned count, llvm::StringRef name);

/// Block mode's last step, once one work-item runs all threads: shared variables become its private memory, and
/// accesses that are known to reach them stop being atomic or volatile.
void placeSharedMemory(llvm::Module &module, Target &target);

} // namespace chip
