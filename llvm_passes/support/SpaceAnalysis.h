// Which memories a pointer can point into, in the flat form or with SPIR's address spaces.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace chip {

/// A set of memories. Null counts as global, and the parameter block as private.
enum Spaces : unsigned { InGlobal = 1, InShared = 2, InPrivate = 4 };

class SpaceAnalysis {
public:
  explicit SpaceAnalysis(llvm::Module &module);

  /// Never empty. Takes vectors of pointers too.
  unsigned spacesOf(const llvm::Value *pointer) const;

  /// Whether `value` only forwards or offsets the pointers among its operands.
  static bool forwardsPointers(const llvm::Value *value);

private:
  unsigned known(const llvm::Value *pointer) const;
  bool visit(llvm::Instruction &instruction);

  llvm::DenseMap<const llvm::Value *, unsigned> forwarded;
  /// What a pointer from memory, an integer or a call may be.
  unsigned escaped = InGlobal;
};

/// Says so in the IR wherever a flat pointer from memory or an integer can only be global.
void markGlobalPointers(llvm::Module &module, struct Target &target);

} // namespace chip
