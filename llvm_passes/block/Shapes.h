// The shape of every value of a kernel, and where the lanes of a gang part and meet.
#pragma once

#include "block/BlockTree.h"
#include "block/Gang.h"
#include "block/ShapeRules.h"

#include <llvm/ADT/MapVector.h>

#include <unordered_map>

namespace chip {

/// What a gang runs with only some of its lanes because of one branch.
struct DivergentRegion {
  /// The blocks before the lanes have all met again.
  llvm::SmallVector<llvm::BasicBlock *> blocks;
};

/// While `block`, which synchronises, runs, lanes that the end of `branch` sent elsewhere may stand at `waiting`.
struct Separation {
  llvm::BasicBlock *branch, *block;
  llvm::SmallVector<llvm::BasicBlock *> waiting;
};

/// Whether a call only computes a value from its arguments, and is harmless whatever they are.
bool isArithmeticCall(const llvm::CallInst &call);

class Shapes {
public:
  /// `tree` may be null for a function whose branches are all uniform.
  Shapes(llvm::Function &function, Gang gang, const BlockTree *tree = nullptr);

  const Shape &of(const llvm::Value *value) const { return inference(value).shape; }
  Check checkOf(const llvm::Value *value) const { return inference(value).check; }

  /// By the block that ends in the branch.
  const llvm::MapVector<llvm::BasicBlock *, DivergentRegion> &divergentBranches() const { return regions; }
  /// Lanes arrive by different edges, or at different times.
  bool isDivergentJoin(const llvm::BasicBlock *block) const { return joins.contains(block); }
  bool isDivergent(const llvm::Loop *loop) const { return divergentLoops.contains(loop); }
  llvm::ArrayRef<Separation> separations() const { return separated; }

  /// The lanes in which `condition` holds are chosen by their indices rather than by data, so often all of them are.
  bool comparesIndices(const llvm::Value *condition, unsigned depth = 0) const;
  /// Data decides how many trips each lane makes.
  bool isRagged(const llvm::Loop &loop) const;

  const Gang gang;

private:
  const Inference &inference(const llvm::Value *value) const;
  Inference infer(llvm::Instruction &instruction) const;
  Inference inferCall(llvm::CallInst &call) const;
  Inference inferFromOperands(llvm::Instruction &instruction, llvm::User::op_range operands) const;
  bool marksBorder(const llvm::Instruction &instruction) const;
  Shape inferPhi(llvm::PHINode &phi) const;
  void diverge(llvm::BasicBlock *branch, const BlockTree &tree);

  /// Entries for constants and arguments are added when they are first asked for.
  mutable std::unordered_map<const llvm::Value *, Inference> inferences;
  llvm::MapVector<llvm::BasicBlock *, DivergentRegion> regions;
  llvm::DenseSet<const llvm::BasicBlock *> joins;
  llvm::DenseSet<const llvm::Loop *> divergentLoops;
  std::vector<Separation> separated;
};

} // namespace chip
