// Replacing instructions one by one.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace chip {

/// A snapshot, so the module may change while it is walked.
template <class Kind = llvm::Instruction> std::vector<Kind *> instructionsOf(llvm::Module &module) {
  std::vector<Kind *> found;
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *match = llvm::dyn_cast<Kind>(&instruction))
        found.push_back(match);
  return found;
}

/// `replacement(builder, instruction)` builds before each instruction of this kind, and returns null to keep it.
template <class Kind, class Replacement> bool rewrite(llvm::Module &module, Replacement replacement) {
  bool changed = false;
  for (Kind *instruction : instructionsOf<Kind>(module)) {
    llvm::IRBuilder<> builder(instruction);
    llvm::Value *value = replacement(builder, *instruction);
    if (!value)
      continue;
    if (!instruction->use_empty())
      instruction->replaceAllUsesWith(value);
    instruction->eraseFromParent();
    changed = true;
  }
  return changed;
}

/// Applies `scalar` to `operands`, element by element if `result` is a vector.
inline llvm::Value *perElement(llvm::IRBuilderBase &builder, llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands,
                               llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> scalar) {
  auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(result);
  if (!vector)
    return scalar(operands);
  llvm::Value *whole = llvm::PoisonValue::get(vector);
  for (unsigned index = 0; index < vector->getNumElements(); index++) {
    llvm::SmallVector<llvm::Value *> elements;
    for (llvm::Value *operand : operands)
      elements.push_back(operand->getType()->isVectorTy() ? builder.CreateExtractElement(operand, index) : operand);
    whole = builder.CreateInsertElement(whole, scalar(elements), index);
  }
  return whole;
}

} // namespace chip
