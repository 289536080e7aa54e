#include "emit/Emit.h"
#include "legalize/Legalize.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <cmath>

using namespace llvm;

namespace chip {
namespace {

bool isKept(IntrinsicInst &call, const Capabilities &capabilities) {
  using namespace Intrinsic;
  ID id = call.getIntrinsicID();
  if (isOddInteger(call.getType()) || (openclInstruction(id) && call.getType()->isIntOrIntVectorTy(1)))
    return false;
  if (openclInstruction(id) || id == readcyclecounter)
    return true;
  StringRef name = call.getCalledFunction()->getName();
  bool reducesIntegers = name.starts_with("llvm.vector.reduce.") && call.getType()->isIntegerTy();
  return takesIntrinsics(capabilities) &&
         (name.starts_with("llvm.masked.") || name.starts_with("llvm.x86.") || reducesIntegers ||
          is_contained({prefetch, Intrinsic::abs, smin, smax, umin, umax, fshl, fshr, bswap, bitreverse, sadd_sat,
                        uadd_sat, ssub_sat, usub_sat},
                       id));
}

class Expander : IRBuilder<> {
public:
  explicit Expander(IntrinsicInst &call)
      : IRBuilder(&call), call(call), id(call.getIntrinsicID()), x(call.getArgOperand(0)),
        y(call.arg_size() > 1 ? call.getArgOperand(1) : nullptr), type(x->getType()),
        width(type->getScalarSizeInBits()) {}

  /// Null for an intrinsic that is not known here.
  Value *expand() {
    if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
      return CreateSelect(CreateICmp(extreme->getPredicate(), x, y), x, y);
    if (auto *checked = dyn_cast<BinaryOpIntrinsic>(&call))
      return checkedArithmetic(*checked);
    if (call.getCalledFunction()->getName().starts_with("llvm.vector.reduce."))
      return reduce();
    switch (id) {
    case Intrinsic::expect:
    case Intrinsic::expect_with_probability:
    case Intrinsic::canonicalize:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group: return x;
    case Intrinsic::abs: return CreateSelect(CreateIsNeg(x), CreateNeg(x), x);
    case Intrinsic::scmp:
    case Intrinsic::ucmp: return compare();
    case Intrinsic::fshl:
    case Intrinsic::fshr: return funnelShift();
    case Intrinsic::bswap: return reverse(8);
    case Intrinsic::bitreverse: return reverse(1);
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
    case Intrinsic::ctpop: return countBits();
    case Intrinsic::ptrmask:
      return CreatePtrAdd(x, CreateNeg(CreateAnd(CreatePtrToInt(x, y->getType()), CreateNot(y))));
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven: return CreateUnaryIntrinsic(Intrinsic::rint, x);
    case Intrinsic::fmuladd: return CreateIntrinsic(type, Intrinsic::fma, {x, y, call.getArgOperand(2)});
    case Intrinsic::minimum:
    case Intrinsic::maximum: return extremeOrNan();
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat: return saturate();
    case Intrinsic::is_fpclass: return classify(static_cast<FPClassTest>(cast<ConstantInt>(y)->getZExtValue()));
    default: return nullptr;
    }
  }

private:
  Value *number(uint64_t value) { return ConstantInt::get(type, value); }

  Value *compare() {
    bool isSigned = id == Intrinsic::scmp;
    auto test = [&](Value *a, Value *b) {
      return CreateZExt(isSigned ? CreateICmpSGT(a, b) : CreateICmpUGT(a, b), call.getType());
    };
    return CreateSub(test(x, y), test(y, x));
  }

  Value *checkedArithmetic(BinaryOpIntrinsic &checked) {
    Instruction::BinaryOps opcode = checked.getBinaryOp();
    bool isSigned = checked.isSigned(), adds = opcode == Instruction::Add;
    Value *result = CreateBinOp(opcode, x, y), *overflow;
    if (opcode == Instruction::Mul) {
      auto widen = [&](Value *value) { return CreateIntCast(value, type->getExtendedType(), isSigned); };
      overflow = CreateICmpNE(CreateMul(widen(x), widen(y)), widen(result));
    } else if (isSigned) {
      overflow = CreateXor(CreateICmpSLT(result, x), adds ? CreateIsNeg(y) : CreateICmpSGT(y, number(0)));
    } else {
      overflow = adds ? CreateICmpULT(result, x) : CreateICmpULT(x, y);
    }
    if (isa<WithOverflowInst>(checked))
      return CreateInsertValue(CreateInsertValue(PoisonValue::get(call.getType()), result, 0), overflow, 1);
    Value *limit = isSigned ? CreateXor(CreateAShr(result, width - 1), APInt::getSignMask(width))
                   : adds   ? Constant::getAllOnesValue(type)
                            : number(0);
    return CreateSelect(overflow, limit, result);
  }

  Value *funnelShift() {
    Value *amount = CreateURem(call.getArgOperand(2), number(width)), *rest = CreateSub(number(width - 1), amount);
    return id == Intrinsic::fshl ? CreateOr(CreateShl(x, amount), CreateLShr(CreateLShr(y, 1), rest))
                                 : CreateOr(CreateShl(CreateShl(x, 1), rest), CreateLShr(y, amount));
  }

  /// Reverses the order of the groups of `group` bits.
  Value *reverse(unsigned group) {
    unsigned whole = PowerOf2Ceil(width);
    Value *value = CreateZExt(x, type->getWithNewBitWidth(whole));
    for (unsigned step = group; step < whole; step *= 2) {
      APInt lower = APInt::getSplat(whole, APInt::getLowBitsSet(2 * step, step));
      value = CreateOr(CreateShl(CreateAnd(value, lower), step), CreateAnd(CreateLShr(value, step), lower));
    }
    return CreateTrunc(CreateLShr(value, whole - width), type);
  }

  /// Adds up the counts of 64-bit words, from the end at which counting starts.
  Value *countBits() {
    unsigned words = divideCeil(width, 64);
    Type *word = type->getWithNewBitWidth(64), *whole = type->getWithNewBitWidth(64 * words);
    Value *value = CreateZExt(x, whole), *total = ConstantInt::get(word, 0);
    if (id == Intrinsic::cttz)
      value = CreateOr(value, APInt::getBitsSetFrom(64 * words, width));
    for (unsigned step = 0; step < words; step++) {
      Value *part = CreateTrunc(CreateLShr(value, 64 * (id == Intrinsic::ctlz ? words - 1 - step : step)), word);
      if (id == Intrinsic::ctpop)
        total = CreateAdd(total, CreateUnaryIntrinsic(id, part));
      else
        total = CreateSelect(CreateICmpEQ(total, ConstantInt::get(word, 64 * step)),
                             CreateAdd(total, CreateBinaryIntrinsic(id, part, getFalse())), total);
    }
    if (id == Intrinsic::ctlz)
      total = CreateSub(total, ConstantInt::get(word, 64 * words - width));
    return CreateZExtOrTrunc(total, type);
  }

  Value *reduce() {
    Value *vector = y ? y : x, *total = y ? x : nullptr;
    unsigned opcode = getArithmeticReductionInstruction(id);
    for (unsigned index = 0; index < cast<FixedVectorType>(vector->getType())->getNumElements(); index++) {
      Value *element = CreateExtractElement(vector, index);
      total = !total ? element
              : Instruction::isBinaryOp(opcode)
                  ? CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), total, element)
                  : CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), total, element);
    }
    return total;
  }

  Value *extremeOrNan() {
    bool least = id == Intrinsic::minimum;
    Value *a = CreateBitCast(x, bitsTypeOf(type)), *b = CreateBitCast(y, bitsTypeOf(type));
    Value *ofEqual = CreateBitCast(least ? CreateOr(a, b) : CreateAnd(a, b), type);
    Value *chosen = CreateSelect(least ? CreateFCmpOLT(x, y) : CreateFCmpOGT(x, y), x, y);
    return CreateSelect(CreateFCmpUNO(x, y), ConstantFP::getQNaN(type),
                        CreateSelect(CreateFCmpOEQ(x, y), ofEqual, chosen));
  }

  Value *saturate() {
    bool isSigned = id == Intrinsic::fptosi_sat;
    Type *to = call.getType();
    unsigned bits = to->getScalarSizeInBits();
    double past = std::ldexp(1.0, bits - isSigned);
    Value *result = isSigned ? CreateFPToSI(x, to) : CreateFPToUI(x, to);
    if (isSigned) {
      result = CreateSelect(CreateFCmpOLE(x, ConstantFP::get(type, -past)),
                            ConstantInt::get(to, APInt::getSignedMinValue(bits)), result);
    }
    APInt most = isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
    result = CreateSelect(CreateFCmpOGE(x, ConstantFP::get(type, past)), ConstantInt::get(to, most), result);
    Value *isNumber = isSigned ? CreateFCmpOEQ(x, x) : CreateFCmpOGT(x, ConstantFP::getZero(type));
    return CreateSelect(isNumber, result, ConstantInt::get(to, 0));
  }

  /// Each class is a range of bit patterns.
  Value *classify(FPClassTest classes) {
    const fltSemantics &format = type->getScalarType()->getFltSemantics();
    uint64_t infinity = APFloat::getInf(format).bitcastToAPInt().getZExtValue(), sign = uint64_t{1} << (width - 1);
    uint64_t normal = infinity & -infinity, quiet = infinity + normal / 2;
    const struct {
      FPClassTest positive, negative;
      uint64_t start, end;
    } ranges[] = {{fcPosZero, fcNegZero, 0, 1},
                  {fcPosSubnormal, fcNegSubnormal, 1, normal},
                  {fcPosNormal, fcNegNormal, normal, infinity},
                  {fcPosInf, fcNegInf, infinity, infinity + 1},
                  {fcSNan, fcSNan, infinity + 1, quiet},
                  {fcQNan, fcQNan, quiet, sign}};
    Value *bits = CreateBitCast(x, bitsTypeOf(type)), *result = Constant::getNullValue(call.getType());
    for (const auto &range : ranges) {
      bool positive = classes & range.positive, negative = classes & range.negative;
      if (!positive && !negative)
        continue;
      Value *tested = positive && negative ? CreateAnd(bits, sign - 1) : bits;
      Value *offset = CreateSub(tested, ConstantInt::get(bits->getType(), range.start + (positive ? 0 : sign)));
      result = CreateOr(CreateICmpULT(offset, ConstantInt::get(bits->getType(), range.end - range.start)), result);
    }
    return result;
  }

  IntrinsicInst &call;
  Intrinsic::ID id;
  Value *x, *y;
  Type *type;
  unsigned width;
};

} // namespace

void expandIntrinsics(Module &module, Target &target) {
  auto expand = [&](IRBuilder<> &, IntrinsicInst &call) -> Value * {
    if (isKept(call, target.capabilities))
      return nullptr;
    if (call.isAssumeLikeIntrinsic() || call.getIntrinsicID() == Intrinsic::prefetch ||
        is_contained({Intrinsic::stacksave, Intrinsic::stackrestore, Intrinsic::donothing}, call.getIntrinsicID()))
      return call.getType()->isVoidTy() ? static_cast<Value *>(&call) : PoisonValue::get(call.getType());
    if (Value *value = call.arg_empty() ? nullptr : Expander(call).expand())
      return value;
    throw Unsupported("it uses " + call.getCalledFunction()->getName().str());
  };
  if (!rewrite<IntrinsicInst>(module, expand))
    return;
  while (rewrite<IntrinsicInst>(module, expand)) {
  }
  runPipeline(module, "function(instsimplify,dce)");
}

} // namespace chip
