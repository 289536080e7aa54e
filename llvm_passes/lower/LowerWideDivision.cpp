#include "lower/Passes.h"
#include "support/Builtins.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {

void lowerWideDivision(Module &module) {
  using namespace PatternMatch;
  for (Function &function : module)
    for (Instruction &division : make_early_inc_range(instructions(function))) {
      if (!division.isIntDivRem() || !division.getType()->isIntegerTy(128) || match(division.getOperand(1), m_Power2()))
        continue;
      Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
      bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
      IRBuilder<> builder(&division);
      Value *result =
          createCall(builder, isSigned ? "__chip_sdiv128" : "__chip_udiv128", division.getType(), {dividend, divisor});
      if (is_contained({Instruction::SRem, Instruction::URem}, division.getOpcode()))
        result = builder.CreateSub(dividend, builder.CreateMul(result, divisor));
      division.replaceAllUsesWith(result);
      division.eraseFromParent();
    }
}

} // namespace chip
