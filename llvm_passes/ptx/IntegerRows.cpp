// Integer arithmetic, with carry chains.
#include "ptx/Instructions.h"

using namespace llvm;

namespace chip::ptx {
namespace {

void accumulate(Operation &op, Value *a, Value *b, bool subtract, bool withCarry) {
  if (op.take("sat")) {
    op.require(op.type().isSigned() && !withCarry);
    return op.write(op.CreateBinaryIntrinsic(subtract ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, a, b));
  }
  Value *carry = op.getFalse();
  auto step = [&](Value *left, Value *right) {
    Value *result = subtract ? op.CreateSub(left, right) : op.CreateAdd(left, right);
    carry = op.CreateOr(subtract ? op.CreateICmpULT(left, right) : op.CreateICmpULT(result, left), carry);
    return result;
  };
  Value *result = step(a, b);
  if (withCarry)
    result = step(result, op.CreateZExt(op.CreateLoad(op.getInt1Ty(), op.registers.carry()), a->getType()));
  if (op.take("cc"))
    op.CreateStore(carry, op.registers.carry());
  op.write(result);
}

void addOrSubtract(Operation &op) {
  accumulate(op, op.read(1), op.read(2), op.name.starts_with("sub"), op.name.ends_with("c"));
}

Value *product(Operation &op) {
  enum { Low, High, Whole };
  unsigned part = op.choose({"lo", "hi", "wide"}), bits = op.type().bits;
  bool isSigned = op.type().isSigned(), short24 = op.name.ends_with("24");
  Value *a = op.read(1), *b = op.read(2);
  if (short24)
    for (Value **factor : {&a, &b})
      *factor = isSigned ? op.CreateAShr(op.CreateShl(*factor, 8), 8) : op.CreateAnd(*factor, 0xffffff);
  if (part == Low)
    return op.CreateMul(a, b);
  op.require(part == High || (bits < 64 && !short24));
  if (bits == 64)
    return op.call(isSigned ? "__mul64hi" : "__umul64hi", a->getType(), {a, b});
  Value *whole = op.CreateMul(op.resize(a, 2 * bits, isSigned), op.resize(b, 2 * bits, isSigned));
  return part == Whole ? whole : op.resize(op.CreateLShr(whole, short24 ? 16 : bits), bits);
}

void multiply(Operation &op) { op.write(product(op)); }

void multiplyAdd(Operation &op) {
  Value *first = product(op);
  accumulate(op, first, op.read(3, op.type().withBits(first->getType()->getIntegerBitWidth())), false,
             op.name == "madc");
}

/// No divisor traps on a GPU.
void divide(Operation &op) {
  Value *a = op.read(1), *b = op.read(2), *ones = op.number(a, ~0ull);
  bool isSigned = op.type().isSigned(), quotient = op.name == "div";
  Value *byZero = op.CreateIsNull(b), *negates = isSigned ? op.CreateICmpEQ(b, ones) : op.getFalse();
  b = op.CreateSelect(op.CreateOr(byZero, negates), op.number(b, 1), b);
  Value *result = quotient ? op.CreateBinOp(isSigned ? Instruction::SDiv : Instruction::UDiv,
                                            op.CreateSelect(negates, op.CreateNeg(a), a), b)
                           : op.CreateBinOp(isSigned ? Instruction::SRem : Instruction::URem, a, b);
  op.write(op.CreateSelect(byZero, ones, result));
}

Value *extreme(Operation &op, Value *a, Value *b, bool greater) {
  if (op.type().isSigned())
    return op.CreateBinaryIntrinsic(greater ? Intrinsic::smax : Intrinsic::smin, a, b);
  return op.CreateBinaryIntrinsic(greater ? Intrinsic::umax : Intrinsic::umin, a, b);
}

void minOrMax(Operation &op) {
  bool relu = op.take("relu");
  op.map(2, [&](Values v) {
    Value *result = extreme(op, v[0], v[1], op.name == "max");
    return relu ? extreme(op, result, op.number(result, 0), true) : result;
  });
}

void sumOfDifference(Operation &op) {
  op.map(3, [&](Values v) {
    return op.CreateAdd(op.CreateSub(extreme(op, v[0], v[1], true), extreme(op, v[0], v[1], false)), v[2]);
  });
}

void dotProduct(Operation &op) {
  bool bytes = op.name == "dp4a";
  Value *b = op.CreateLShr(op.read(2), bytes ? 0 : 16 * op.choose({"lo", "hi"}));
  op.write(op.callWord("__chip_dot", {op.read(1), b, op.read(3), op.getInt32(bytes ? 4 : 2),
                                      op.getInt32(op.type(0).isSigned()), op.getInt32(op.type(1).isSigned())}));
}

constexpr Row rows[] = {
    {"add", Integers, 3, addOrSubtract},
    {"add", IntPair, 3, [](Operation &op) { op.map(2, [&](Values v) { return op.CreateAdd(v[0], v[1]); }); }},
    {"sub", Integers, 3, addOrSubtract},
    {"addc", Words, 3, addOrSubtract},
    {"subc", Words, 3, addOrSubtract},
    {"mul", Integers, 3, multiply},
    {"mul24", Int32, 3, multiply},
    {"mad", Integers, 4, multiplyAdd},
    {"mad24", Int32, 4, multiplyAdd},
    {"madc", Words, 4, multiplyAdd},
    {"div", Integers, 3, divide},
    {"rem", Integers, 3, divide},
    {"abs", Integers, 2,
     [](Operation &op) { op.write(op.CreateBinaryIntrinsic(Intrinsic::abs, op.read(1), op.getFalse())); }},
    {"neg", Integers, 2, [](Operation &op) { op.write(op.CreateNeg(op.read(1))); }},
    {"min", Integers | IntPair, 3, minOrMax},
    {"max", Integers | IntPair, 3, minOrMax},
    {"sad", Integers, 4, sumOfDifference},
    {"dp4a", Int32, 4, dotProduct},
    {"dp2a", Int32, 4, dotProduct},
};

} // namespace

ArrayRef<Row> integerRows() { return rows; }

} // namespace chip::ptx
