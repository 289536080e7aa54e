#pragma once

#include "support/Target.h"

#include <llvm/IR/Module.h>

namespace chip {

bool isShared(const llvm::Value *pointer);

/// The room that the module's shared variables take.
uint64_t sharedBytes(const llvm::Module &module);

/// A flat pointer to a new shared variable.
llvm::Constant *createSharedWords(llvm::Module &module, unsigned count, llvm::StringRef name);

/// For one work-item that runs all threads: accesses known to reach shared memory stop being atomic or volatile.
void makeSharedAccessesPlain(llvm::Function &kernel);

/// Block mode's last step: that, and shared variables become the work-item's private memory.
void placeSharedMemory(llvm::Module &module, Target &target);

} // namespace chip
