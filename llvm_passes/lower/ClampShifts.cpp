#include "lower/Passes.h"
#include "support/Rewrite.h"

using namespace llvm;

namespace chip {

void clampShifts(Module &module) {
  rewrite<BinaryOperator>(module, [](IRBuilder<> &builder, BinaryOperator &shift) -> Value * {
    Type *type = shift.getType();
    Value *amount = shift.getOperand(1);
    unsigned last = type->getScalarSizeInBits() - 1;
    if (auto *known = dyn_cast<ConstantInt>(amount); !shift.isShift() || (known && known->getValue().ule(last)))
      return nullptr;
    Constant *limit = ConstantInt::get(type, last);
    if (shift.getOpcode() == Instruction::AShr)
      return builder.CreateAShr(shift.getOperand(0), builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, limit));
    return builder.CreateSelect(builder.CreateICmpULE(amount, limit), builder.Insert(shift.clone()),
                                Constant::getNullValue(type));
  });
}

} // namespace chip
