// With r the rounded reciprocal of d, q = x r is corrected to the rounded quotient by q - (q d - x) r in two fused
// operations, while nothing overflows or underflows (Brisebarre, Muller and Raina, IEEE Trans. Computers 53(8), 2004).
#include "nvptx/Passes.h"
#include "support/Rewrite.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>

using namespace llvm;

namespace chip {
namespace {

/// The exponents of divisors and dividends that are far enough from the ends of the range.
constexpr int divisorReach = 300, dividendReach = 512;

Value *isExtreme(IRBuilder<> &builder, Value *dividend) {
  constexpr unsigned bias = 1023, exponentPlace = 21;
  Value *bits = builder.CreateBitCast(dividend, builder.getInt64Ty());
  Value *top = builder.CreateShl(builder.CreateTrunc(builder.CreateLShr(bits, 32), builder.getInt32Ty()), 1);
  Value *above = builder.CreateSub(top, builder.getInt32((bias - dividendReach) << exponentPlace));
  return builder.CreateAnd(builder.CreateICmpUGE(above, builder.getInt32(2u * dividendReach << exponentPlace)),
                           builder.CreateFCmpUNE(dividend, ConstantFP::getZero(dividend->getType())));
}

} // namespace

void divideByConstants(Module &module, Target &) {
  using namespace PatternMatch;
  for (BinaryOperator *division : instructionsOf<BinaryOperator>(module)) {
    Type *type = division->getType();
    Value *dividend = nullptr;
    const APFloat *constant = nullptr;
    if (!type->isDoubleTy() || !match(division, m_FDiv(m_Value(dividend), m_APFloat(constant))) ||
        !constant->isNormal() || std::abs(ilogb(*constant)) > divisorReach)
      continue;
    IRBuilder<> builder(division);
    auto fuse = [&](Value *a, Value *b, Value *c) { return builder.CreateIntrinsic(type, Intrinsic::fma, {a, b, c}); };
    // With a positive divisor, zeros keep their signs.
    double divisor = std::abs(constant->convertToDouble());
    Value *x = constant->isNegative() ? builder.CreateFNeg(dividend) : dividend;
    Value *estimate = builder.CreateFMul(x, ConstantFP::get(type, 1 / divisor));
    Value *excess = fuse(estimate, ConstantFP::get(type, divisor), builder.CreateFNeg(x));
    Value *quotient = fuse(excess, ConstantFP::get(type, -1 / divisor), estimate);

    BasicBlock *usual = division->getParent();
    Instruction *rare = SplitBlockAndInsertIfThen(isExtreme(builder, dividend), division, false,
                                                  MDBuilder(module.getContext()).createUnlikelyBranchWeights());
    PHINode *result = PHINode::Create(type, 2, "", division->getIterator());
    division->replaceAllUsesWith(result);
    division->moveBefore(rare);
    result->addIncoming(quotient, usual);
    result->addIncoming(division, rare->getParent());
  }
}

} // namespace chip
