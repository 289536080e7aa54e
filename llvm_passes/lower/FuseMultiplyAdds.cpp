// Deciding contraction once, here, makes every device and variant compute the same bits.
#include "lower/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

struct Term {
  Value *value;
  bool negated;

  Term(Value *operand, bool subtracted) : value(operand), negated(subtracted) {
    if (Value *inner = nullptr; PatternMatch::match(operand, PatternMatch::m_FNeg(PatternMatch::m_Value(inner))))
      value = inner, negated = !negated;
  }

  Instruction *product() const {
    auto *product = dyn_cast<Instruction>(value);
    return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() ? product : nullptr;
  }
};

Value *fuse(Instruction &sum) {
  IRBuilder<> builder(&sum);
  builder.setFastMathFlags(sum.getFastMathFlags());
  if (auto *call = dyn_cast<IntrinsicInst>(&sum); call && call->getIntrinsicID() == Intrinsic::fmuladd)
    return builder.CreateIntrinsic(sum.getType(), Intrinsic::fma, SmallVector<Value *>(call->args()));
  bool subtracts = sum.getOpcode() == Instruction::FSub;
  if ((sum.getOpcode() != Instruction::FAdd && !subtracts) || !sum.hasAllowContract() ||
      sum.getType()->getScalarType()->is16bitFPTy())
    return nullptr;

  // Of two products, the first is fused, unless only the second would then go away.
  Term first(sum.getOperand(0), false), second(sum.getOperand(1), subtracts);
  if (!first.product() || (second.product() && second.value->hasOneUse() && !first.value->hasOneUse()))
    std::swap(first, second);
  Instruction *product = first.product();
  if (!product)
    return nullptr;
  auto withSign = [&](Value *value, bool negated) { return negated ? builder.CreateFNeg(value) : value; };
  return builder.CreateIntrinsic(sum.getType(), Intrinsic::fma,
                                 {withSign(product->getOperand(0), first.negated), product->getOperand(1),
                                  withSign(second.value, second.negated)});
}

} // namespace

void fuseMultiplyAdds(Module &module) {
  for (Function &function : module) {
    SmallVector<WeakTrackingVH> replaced;
    for (Instruction &instruction : instructions(function))
      if (Value *fused = isa<FPMathOperator>(instruction) ? fuse(instruction) : nullptr) {
        instruction.replaceAllUsesWith(fused);
        replaced.emplace_back(&instruction);
      }
    RecursivelyDeleteTriviallyDeadInstructions(replaced);
    for (Instruction &instruction : instructions(function))
      if (isa<FPMathOperator>(instruction))
        instruction.setHasAllowContract(false);
  }
}

} // namespace chip
