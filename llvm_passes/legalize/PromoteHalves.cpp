// A float has more than twice a half's precision, so rounding a sum, product, quotient or root twice does no harm.
#include "legalize/Legalize.h"
#include "support/Rewrite.h"
#include "support/Types.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

class Promoter : IRBuilder<> {
public:
  Promoter(Instruction &instruction, const Capabilities &capabilities)
      : IRBuilder(&instruction), instruction(instruction), capabilities(capabilities) {}

  Value *promote() {
    if (!isa<UnaryOperator, BinaryOperator, FCmpInst, CastInst, IntrinsicInst>(instruction) ||
        isa<BitCastInst>(instruction) || instruction.mayReadOrWriteMemory() || instruction.getNumOperands() == 0)
      return nullptr;
    Value *first = instruction.getOperand(0);
    Type *from = first->getType(), *to = instruction.getType();
    if (isa<FPExtInst>(instruction) && needsSteps(from, to))
      return CreateFPExt(widen(first), to);
    if (isa<FPTruncInst>(instruction) && needsSteps(to, from))
      return narrow(from->getScalarType()->isDoubleTy() ? oddFloat(first) : first, to);
    if (!isMissing(from) && !isMissing(to))
      return nullptr;

    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    SmallVector<Value *> operands;
    for (Value *operand : call ? call->args() : instruction.operands())
      operands.push_back(isMissing(operand->getType()) ? widen(operand) : operand);
    Type *wide = isMissing(to) ? floats(to) : to;
    Value *result;
    if (call && call->getIntrinsicID() == Intrinsic::fma) {
      result = oddSum(CreateFMul(operands[0], operands[1]), operands[2]);
    } else if (call) {
      result = CreateIntrinsic(wide, call->getIntrinsicID(), operands);
    } else {
      Instruction *copy = Insert(instruction.clone());
      for (auto [use, operand] : zip(copy->operands(), operands))
        use = operand;
      copy->mutateType(wide);
      result = copy;
    }
    return wide == to ? result : narrow(result, to);
  }

private:
  bool isMissing(Type *type) const {
    return type->getScalarType()->isBFloatTy() || (type->getScalarType()->isHalfTy() && !capabilities.fp16);
  }
  bool needsSteps(Type *small, Type *large) const {
    return isMissing(small) ||
           (small->getScalarType()->isHalfTy() && large->getScalarType()->isDoubleTy() && !capabilities.fp64);
  }
  Type *floats(Type *shape) { return shape->getWithNewType(getFloatTy()); }
  Value *bitsOf(Value *value) { return CreateBitCast(value, bitsTypeOf(value->getType())); }
  static Value *like(Value *shape, uint32_t number) { return ConstantInt::get(shape->getType(), number); }

  /// An inexact result rounded towards zero with its last bit set can be rounded again without harm.
  Value *toOdd(Value *nearest, Value *inexact, Value *tooLarge) {
    Value *bits = bitsOf(nearest);
    Value *odd = CreateOr(CreateSub(bits, CreateZExt(tooLarge, bits->getType())), 1);
    return CreateBitCast(CreateSelect(inexact, odd, bits), nearest->getType());
  }

  Value *oddFloat(Value *value) {
    Value *nearest = CreateFPTrunc(value, floats(value->getType())), *back = CreateFPExt(nearest, value->getType());
    return toOdd(nearest, CreateFCmpONE(back, value), CreateICmpUGT(bitsOf(back), bitsOf(value)));
  }

  Value *oddSum(Value *a, Value *b) {
    Value *sum = CreateFAdd(a, b), *ofB = CreateFSub(sum, a);
    Value *error = CreateFAdd(CreateFSub(a, CreateFSub(sum, ofB)), CreateFSub(b, ofB));
    return toOdd(sum, CreateFCmpONE(error, ConstantFP::getZero(sum->getType())),
                 CreateIsNeg(CreateXor(bitsOf(error), bitsOf(sum))));
  }

  Value *widen(Value *value) {
    Type *wide = floats(value->getType());
    if (!isMissing(value->getType()))
      return CreateFPExt(value, wide);
    Value *bits = CreateZExt(bitsOf(value), bitsTypeOf(wide));
    if (value->getType()->getScalarType()->isBFloatTy())
      return CreateBitCast(CreateShl(bits, 16), wide);
    Value *size = CreateAnd(bits, 0x7fff);
    Value *bias = CreateSelect(CreateICmpUGE(size, like(bits, 0x7c00)), like(bits, 0x70000000), like(bits, 0x38000000));
    Value *subnormal = bitsOf(CreateFMul(CreateSIToFP(size, wide), ConstantFP::get(wide, 0x1p-24)));
    size = CreateSelect(CreateICmpULT(size, like(bits, 0x400)), subnormal, CreateAdd(CreateShl(size, 13), bias));
    return CreateBitCast(CreateOr(size, CreateShl(CreateAnd(bits, 0x8000), 16)), wide);
  }

  Value *dropBits(Value *bits, unsigned count) {
    Value *tie = CreateAnd(CreateLShr(bits, count), 1);
    return CreateLShr(CreateAdd(CreateAdd(bits, like(bits, (1u << (count - 1)) - 1)), tie), count);
  }

  Value *narrow(Value *value, Type *to) {
    if (!isMissing(to))
      return CreateFPTrunc(value, to);
    Value *bits = bitsOf(value), *size = CreateAnd(bits, 0x7fffffff), *result;
    if (to->getScalarType()->isBFloatTy()) {
      result = dropBits(bits, 16);
    } else {
      // Adding one half leaves a subnormal result in the low bits, rounded.
      Value *shifted = CreateFAdd(CreateBitCast(size, value->getType()), ConstantFP::get(value->getType(), 0.5));
      result = CreateSelect(CreateICmpULT(size, like(bits, 0x38800000)), CreateAnd(bitsOf(shifted), 0x7ff),
                            dropBits(CreateSub(size, like(bits, 0x38000000)), 13));
      result = CreateSelect(CreateICmpUGE(size, like(bits, 0x47800000)), like(bits, 0x7c00), result);
      result = CreateOr(result, CreateAnd(CreateLShr(bits, 16), 0x8000));
    }
    result = CreateSelect(CreateICmpUGT(size, like(bits, 0x7f800000)), like(bits, 0x7fff), result);
    return CreateBitCast(CreateTrunc(result, bitsTypeOf(to)), to);
  }

  Instruction &instruction;
  const Capabilities &capabilities;
};

} // namespace

void promoteHalves(Module &module, Target &target) {
  if (!mentionsType(module, [](Type *type) { return type->is16bitFPTy(); }))
    return;
  rewrite<Instruction>(module, [&](IRBuilder<> &, Instruction &instruction) {
    return Promoter(instruction, target.capabilities).promote();
  });
  replaceFloats(module,
                [&](Type *type) { return type->isBFloatTy() || (type->isHalfTy() && !target.capabilities.fp16); });
}

} // namespace chip
