#pragma once

#include "support/Target.h"

#include <llvm/Analysis/PostDominators.h>

namespace chip {

enum class Scope { Warp, Block };

/// What all threads of a warp, or of a block, provably do alike.
class Uniformity {
public:
  Uniformity(llvm::Function &kernel, const Target &target, Scope scope);

  /// Whether the threads all reach `block` together, or none does.
  bool isUniform(const llvm::BasicBlock *block) const { return !divergent.contains(block); }
  bool isUniform(const llvm::Value *value) const { return varyingBits(value) == 0; }

private:
  /// The threads agree on all but this many low bits of `value`.
  unsigned varyingBits(const llvm::Value *value) const { return bits.lookup(value); }
  unsigned evaluate(const llvm::Instruction &instruction) const;
  unsigned evaluateCall(const llvm::CallInst &call) const;
  unsigned evaluateArithmetic(const llvm::Instruction &instruction) const;
  unsigned evaluateIndex(unsigned axis) const;
  void diverge(const llvm::BasicBlock &branch);
  void keepApartAfter(const llvm::BasicBlock &wait);

  std::optional<Dim3> shape;
  Scope scope;
  llvm::PostDominatorTree postDominators;
  llvm::DenseMap<const llvm::Value *, unsigned> bits;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> divergent, joins, apart;
};

} // namespace chip
