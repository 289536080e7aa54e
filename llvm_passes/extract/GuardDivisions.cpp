#include "extract/KernelForm.h"
#include "support/Rewrite.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace chip {

void guardDivisions(Module &module, Target &target) {
  rewrite<BinaryOperator>(module, [&](IRBuilder<> &builder, BinaryOperator &division) -> Value * {
    if (!division.isIntDivRem() || isSafeToSpeculativelyExecute(&division))
      return nullptr;
    Value *dividend = division.getOperand(0), *divisor = division.getOperand(1);
    // NVIDIA's hardware needs no guard, but the optimiser must not see a division by a constant zero.
    if (target.capabilities.mode == ExecutionMode::Ptx && !isa<Constant>(divisor))
      return nullptr;
    Type *type = division.getType();
    Constant *allOnes = Constant::getAllOnesValue(type), *one = ConstantInt::get(type, 1);
    Instruction::BinaryOps opcode = division.getOpcode();
    Value *zero = builder.CreateIsNull(divisor), *unsafe = zero;
    if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
      Value *minusOne = builder.CreateICmpEQ(divisor, allOnes);
      unsafe = builder.CreateOr(zero, minusOne);
      if (opcode == Instruction::SDiv)
        dividend = builder.CreateSelect(minusOne, builder.CreateNeg(dividend), dividend);
    }
    Value *result = builder.CreateBinOp(opcode, dividend, builder.CreateSelect(unsafe, one, divisor));
    return builder.CreateSelect(zero, allOnes, result);
  });
}

} // namespace chip
