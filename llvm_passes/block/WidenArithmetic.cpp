#include "block/Widen.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace chip {
namespace {

bool isSigned(unsigned opcode) {
  return is_contained<unsigned>({Instruction::SDiv, Instruction::SRem, Instruction::SExt, Instruction::AShr}, opcode);
}

User::op_range inputsOf(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call ? call->args() : instruction.operands();
}

/// Lanes that do not run may hold anything, and must not trap.
Value *harmlessDivisor(IRBuilderBase &builder, unsigned opcode, Value *dividend, Value *divisor) {
  Type *type = divisor->getType();
  Value *traps = builder.CreateIsNull(divisor);
  if (isSigned(opcode)) {
    Constant *lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    Value *negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type));
    if (!isa<Constant>(negates) || !cast<Constant>(negates)->isNullValue())
      traps = builder.CreateOr(traps, builder.CreateAnd(negates, builder.CreateICmpEQ(dividend, lowest)));
  }
  return builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
}

/// Processors have no vector division of integers, but that of doubles is exact for them up to 2^53.
Parts divide(WideValues &wide, BinaryOperator &division) {
  auto &builder = wide.builder;
  auto opcode = division.getOpcode();
  Parts x = wide.parts(division.getOperand(0)), y = wide.parts(division.getOperand(1));
  auto asIntegers = [&] {
    return wide.eachPart([&](unsigned part) {
      return builder.CreateBinOp(opcode, x[part], harmlessDivisor(builder, opcode, x[part], y[part]));
    });
  };
  bool narrow = division.getType()->getIntegerBitWidth() <= 32;
  auto toDouble = [&](Value *value) {
    return builder.CreateCast(isSigned(opcode) ? Instruction::SIToFP : Instruction::UIToFP, value,
                              value->getType()->getWithNewType(builder.getDoubleTy()));
  };
  auto asDoubles = [&] {
    // A reciprocal that is a little too large never falls short of a whole quotient, nor reaches the next.
    Value *reciprocal = nullptr;
    if (Value *divisor = division.getOperand(1); narrow && wide.shapes.of(divisor).isUniform())
      reciprocal =
          builder.CreateVectorSplat(partLanes, builder.CreateFDiv(ConstantFP::get(builder.getDoubleTy(), 1 + 0x1p-48),
                                                                  toDouble(wide.lane(divisor, 0))));
    return wide.eachPart([&](unsigned part) {
      Value *real = reciprocal ? builder.CreateFMul(toDouble(x[part]), reciprocal)
                               : builder.CreateFDiv(toDouble(x[part]), toDouble(y[part]));
      Value *quotient =
          builder.CreateCast(isSigned(opcode) ? Instruction::FPToSI : Instruction::FPToUI, real, x[part]->getType());
      if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
        return quotient;
      return builder.CreateSub(x[part], builder.CreateMul(quotient, y[part]));
    });
  };
  if (!wide.capabilities.fp64 || (narrow && isa<ConstantInt>(division.getOperand(1))))
    return asIntegers();
  if (narrow)
    return asDoubles();
  Value *fit = wide.all(wide.eachPart(
      [&](unsigned part) { return builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(x[part], y[part]), 53)); }));
  return wide.branch(fit, asDoubles, asIntegers);
}

Parts computeAddress(WideValues &wide, GetElementPtrInst &address) {
  auto &builder = wide.builder;
  MapVector<Value *, APInt> terms;
  APInt offset(64, 0);
  address.collectOffset(address.getDataLayout(), 64, terms, offset);
  Parts result = wide.parts(address.getPointerOperand());
  Type *type = result.front()->getType();
  for (auto &[index, scale] : terms)
    for (auto [sum, part] : zip(result, wide.parts(index)))
      sum = builder.CreateAdd(sum, builder.CreateMul(part, ConstantInt::get(type, scale)));
  if (!offset.isZero())
    for (Value *&sum : result)
      sum = builder.CreateAdd(sum, ConstantInt::get(type, offset));
  return result;
}

Value *widenPart(WideValues &wide, Instruction &instruction, ArrayRef<Value *> operands) {
  auto &builder = wide.builder;
  Type *type = wide.partType(instruction.getType());
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    return builder.CreateCmp(comparison->getPredicate(), operands[0], operands[1]);
  if (isa<SelectInst>(instruction))
    return builder.CreateSelect(operands[0], operands[1], operands[2]);
  if (isa<FreezeInst>(instruction))
    return builder.CreateFreeze(operands[0]);
  if (isa<PtrToIntInst, IntToPtrInst, AddrSpaceCastInst>(instruction))
    return builder.CreateZExtOrTrunc(operands[0], type);
  if (auto *cast = dyn_cast<CastInst>(&instruction))
    return builder.CreateCast(cast->getOpcode(), operands[0], type);
  return builder.CreateNAryOp(instruction.getOpcode(), operands);
}

/// The instruction as one lane computes it, whether or not that lane runs.
Value *computeLane(WideValues &wide, Instruction &instruction, unsigned lane) {
  const Shape &shape = wide.shapes.of(&instruction);
  Instruction *copy = instruction.clone();
  bool flat = !shape.guessed;
  for (Use &operand : inputsOf(*copy)) {
    flat &= wide.shapes.of(operand).isFlatOver(shape.group());
    operand = wide.lane(operand, lane);
  }
  // Promises hold for running lanes alone, and this one may stand for others.
  if (!flat)
    copy->dropPoisonGeneratingAnnotations();
  if (copy->isIntDivRem() && !shape.isUniform())
    copy->setOperand(1, harmlessDivisor(wide.builder, copy->getOpcode(), copy->getOperand(0), copy->getOperand(1)));
  return wide.builder.Insert(copy);
}

Value *checkEnds(WideValues &wide, Instruction &instruction, unsigned first) {
  auto &builder = wide.builder;
  Value *operand = instruction.getOperand(0);
  const Shape &input = wide.shapes.of(operand), &output = wide.shapes.of(&instruction);
  auto lanes = to_vector(seq(first, first + output.group()));
  auto [low, high] = std::minmax_element(lanes.begin(), lanes.end(), [&](unsigned a, unsigned b) {
    return input.distance(first, a) < input.distance(first, b);
  });
  Value *lowest = wide.lane(operand, *low), *highest = wide.lane(operand, *high);
  Value *rises =
      builder.CreateICmp(isSigned(instruction.getOpcode()) ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE, lowest, highest);
  if (instruction.isCast())
    return rises;
  Value *start = computeLane(wide, instruction, *low), *end = computeLane(wide, instruction, *high);
  Value *expected = ConstantInt::getSigned(instruction.getType(), output.distance(*low, *high));
  return builder.CreateAnd(rises, builder.CreateICmpEQ(builder.CreateSub(end, start), expected));
}

} // namespace

Parts widenArithmetic(WideValues &wide, Instruction &instruction) {
  if (instruction.isIntDivRem())
    return divide(wide, cast<BinaryOperator>(instruction));
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return computeAddress(wide, *address);
  auto *call = dyn_cast<CallInst>(&instruction);
  SmallVector<Parts, 3> inputs;
  for (Use &operand : inputsOf(instruction)) {
    bool scalar = call && isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), operand.getOperandNo());
    inputs.push_back(scalar ? Parts(wide.gang.parts(), wide.lane(operand, 0)) : wide.parts(operand));
  }
  IRBuilderBase::FastMathFlagGuard guard(wide.builder);
  if (isa<FPMathOperator>(instruction))
    wide.builder.setFastMathFlags(instruction.getFastMathFlags());
  return wide.eachPart([&](unsigned part) {
    return widenPart(wide, instruction, map_to_vector(inputs, [&](const Parts &input) { return input[part]; }));
  });
}

WideValue computeBases(WideValues &wide, Instruction &instruction) {
  const Shape &shape = wide.shapes.of(&instruction);
  WideValue result;
  for (unsigned first = 0; first < wide.gang.width; first += shape.group())
    result.bases.push_back(computeLane(wide, instruction, first));
  if (!shape.guessed)
    return result;

  SmallVector<Value *> conditions;
  Check check = wide.shapes.checkOf(&instruction);
  if (check == Check::EveryLane) {
    wide.define(&instruction, result);
    result.parts = widenArithmetic(wide, instruction);
    Parts guess = wide.partsByShape(&instruction);
    result.holds = wide.all(
        wide.eachPart([&](unsigned part) { return wide.builder.CreateICmpEQ(result.parts[part], guess[part]); }));
    return result;
  }
  if (check == Check::NotChosen)
    conditions.push_back(wide.builder.CreateNot(wide.lane(instruction.getOperand(0), 0)));
  for (Value *operand : inputsOf(instruction))
    if (wide.shapes.of(operand).guessed)
      conditions.push_back(wide.holds(operand));
  for (unsigned first = 0; check == Check::Ends && first < wide.gang.width; first += shape.group())
    conditions.push_back(checkEnds(wide, instruction, first));
  result.holds = wide.builder.CreateAnd(conditions);
  return result;
}

} // namespace chip
