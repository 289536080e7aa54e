// The scalars and vectors that stand for a thread's values when a whole gang runs, and the means to compute with them.
#pragma once

#include "block/Shapes.h"
#include "image/Capabilities.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetFolder.h>
#include <llvm/IR/Module.h>

namespace chip {

/// One vector for each `partLanes` lanes. Pointers are held as 64-bit integers.
using Parts = llvm::SmallVector<llvm::Value *, 4>;

struct WideValue {
  /// The value in the first lane of each of its shape's groups; empty for a varying shape.
  llvm::SmallVector<llvm::Value *, 1> bases;
  /// Whether a guessed shape holds.
  llvm::Value *holds = nullptr;
  /// Empty where the vectors are built at each use instead, which is often nowhere or on a rare path.
  Parts parts;
};

class WideValues {
public:
  WideValues(llvm::Function &function, const Shapes &shapes, const Capabilities &capabilities);

  void define(const llvm::Value *value, WideValue wide) { values[value] = std::move(wide); }
  bool isDefined(const llvm::Value *value) const { return values.contains(value); }
  WideValue &operator[](const llvm::Value *value) { return values[value]; }

  Parts parts(llvm::Value *value);
  /// The vectors that the value's shape describes, whether or not that is a guess.
  Parts partsByShape(llvm::Value *value);
  /// The value in one lane, by its shape if it has one.
  llvm::Value *lane(llvm::Value *value, unsigned lane);
  llvm::Value *holds(llvm::Value *value);

  llvm::Type *elementType(llvm::Type *type);
  llvm::Type *partType(llvm::Type *type) { return llvm::FixedVectorType::get(elementType(type), partLanes); }
  llvm::Value *toElement(llvm::Value *scalar);
  llvm::Value *fromElement(llvm::Value *element, llvm::Type *type);

  Parts eachPart(llvm::function_ref<llvm::Value *(unsigned)> compute) const;
  /// A vector whose elements `choices` names by their places in `sources`, laid end to end; -1 for any.
  llvm::Value *pick(llvm::ArrayRef<llvm::Value *> sources, llvm::ArrayRef<int> choices);
  /// The same for several vectors, whose choices are laid end to end too. They share work, as in a transposition.
  Parts pickMany(llvm::ArrayRef<llvm::Value *> sources, llvm::ArrayRef<int> choices);
  /// The same for choices that are a vector, modulo the length of the one or two `sources`.
  llvm::Value *permute(llvm::ArrayRef<llvm::Value *> sources, llvm::Value *choices);
  /// Lanes `first` onwards of `parts`, all within one part.
  llvm::Value *slice(const Parts &parts, unsigned first, unsigned count);
  /// The parts made of equally long vectors.
  Parts join(llvm::ArrayRef<llvm::Value *> slices);
  /// An i64 with a bit for each of up to 64 lanes of `flags`.
  llvm::Value *bits(const Parts &flags, unsigned first, unsigned count);
  /// Memory that no gang needs across a barrier.
  llvm::Value *scratch(llvm::Type *element, unsigned count);
  llvm::Value *any(const Parts &flags);
  llvm::Value *all(const Parts &flags);

  /// The running lanes.
  Parts mask() { return parts(allRun() ? builder.getTrue() : running); }
  bool allRun() const { return shapes.of(running).isUniform(); }
  /// Whether one of an aligned run of lanes runs.
  llvm::Value *anyRuns(unsigned first, unsigned count);

  /// An if-else on a uniform condition, with the values that its two sides give.
  Parts branch(llvm::Value *condition, llvm::function_ref<Parts()> then, llvm::function_ref<Parts()> otherwise);
  void when(llvm::Value *condition, llvm::function_ref<void()> then);

  const Shapes &shapes;
  const Gang gang;
  const Capabilities &capabilities;
  llvm::IRBuilder<llvm::TargetFolder> builder;
  /// The thread's value that says whether it runs.
  llvm::Value *running = nullptr;
  /// Stores that wait for a later one to the same struct, by that one.
  llvm::DenseMap<llvm::Instruction *, llvm::SmallVector<llvm::Instruction *, 4>> postponed;

private:
  llvm::DenseMap<const llvm::Value *, WideValue> values;
  llvm::DenseMap<std::pair<llvm::Value *, llvm::BasicBlock *>, Parts> built;
};

} // namespace chip
