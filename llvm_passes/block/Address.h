#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

namespace chip {

/// A pointer as `root + offset + the sum of each index times its scale`.
struct Address {
  /// Goes back through address arithmetic until there is none, or until `isRoot` holds.
  Address(llvm::Value *pointer, const llvm::DataLayout &layout,
          llvm::function_ref<bool(llvm::Value *)> isRoot = nullptr);

  bool differsByConstant(const Address &other) const;

  llvm::Value *root;
  int64_t offset = 0;
  llvm::MapVector<llvm::Value *, uint64_t> scales;
};

} // namespace chip
