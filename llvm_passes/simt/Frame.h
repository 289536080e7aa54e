#pragma once

#include <llvm/IR/IRBuilder.h>

namespace chip {

/// What a thread keeps while it is suspended.
class Frame {
public:
  /// `dispatch` leads to every place where a thread resumes. `thread` is null if the work-item has only one.
  Frame(llvm::Instruction &dispatch, llvm::Value *thread, unsigned threads)
      : dispatch(dispatch), thread(thread), threads(threads) {}

  /// Gives each thread its own `variable`.
  void replicate(llvm::AllocaInst &variable);

  /// Has each of `resumptions`, an empty block, load or compute again the values of `body` that are used after it.
  void carryValues(llvm::ArrayRef<llvm::BasicBlock *> body, llvm::ArrayRef<llvm::BasicBlock *> resumptions);

private:
  /// The running thread's part of a new array.
  llvm::Value *allocate(llvm::Type *type, llvm::Align alignment);

  llvm::Instruction &dispatch;
  llvm::Value *thread;
  unsigned threads;
};

} // namespace chip
