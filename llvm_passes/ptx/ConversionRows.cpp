// Moves, and conversions between numbers.
#include "ptx/Instructions.h"
#include "ptx/Real.h"

using namespace llvm;

namespace chip::ptx {
namespace {

/// Applies the modifier that rounds to a whole number. Null if there is none.
Value *toWhole(Operation &op, Value *real) {
  static constexpr std::pair<const char *, Intrinsic::ID> modes[] = {
      {"rni", Intrinsic::rint}, {"rzi", Intrinsic::trunc}, {"rmi", Intrinsic::floor}, {"rpi", Intrinsic::ceil}};
  for (auto [name, function] : modes)
    if (op.take(name))
      return op.CreateUnaryIntrinsic(function, real);
  return nullptr;
}

Value *toInteger(Operation &op, Value *real, Scalar to) {
  Value *whole = toWhole(op, real);
  op.require(whole);
  Scalar wide = to.withBits(std::max(32u, to.bits));
  Value *result = op.clamp(
      op.CreateIntrinsic(op.getIntNTy(wide.bits), to.isSigned() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, whole),
      wide, to);
  if (to.bits < 64 && !real->getType()->isDoubleTy())
    return result;
  return op.CreateSelect(op.CreateFCmpUNO(real, real), op.getInt(APInt::getSignMask(to.bits)), result);
}

/// Rounds to ten fraction bits, with ties away from zero.
void toTensorFloat(Operation &op) {
  op.require(op.take("rna") && op.type(1).isReal() && op.type(1).bits == 32);
  Value *bits = op.read(1, f32), *real = toReal(op, bits, f32);
  Value *rounded = op.CreateSelect(op.CreateFCmpUNO(real, real), bits, op.CreateAdd(bits, op.getInt32(0x1000)));
  op.write(op.CreateAnd(rounded, tensorFloatBits));
}

/// Two clamped integers, below what is left of the third operand.
void packIntegers(Operation &op) {
  Scalar to = op.type();
  op.require(op.take("sat") && !to.isReal() && to.bits <= 16 && to.lanes == 1 && op.type(1).isSigned() &&
             op.type(1).bits == 32);
  auto clamped = [&](unsigned source) { return op.clamp(op.read(source, op.type(1)), op.type(1), to); };
  Value *pair = op.pack({clamped(2), clamped(1)});
  op.write(to.bits == 16 ? pair : op.pack({pair, op.resize(op.read(3, u32), 16)}));
}

void convert(Operation &op) {
  Scalar to = op.type(0), from = op.type(1);
  if (to.kind == Scalar::TensorFloat)
    return toTensorFloat(op);
  if (op.take("pack"))
    return packIntegers(op);
  op.require(from.lanes == 1 && from.kind < Scalar::TensorFloat && op.types.size() == 2 &&
             op.operandCount() == 1 + to.lanes);
  Finish finish(op);
  rounding mode = takeRounding(op).value_or(__chip::round_rn);
  bool flushesSource = finish.flushes && from.isReal() && from.bits == 32;
  finish.flushes &= to.bits == 32;

  SmallVector<Value *> lanes;
  for (unsigned source = to.lanes; source > 0; --source) {
    Value *value = op.read(source, from);
    if (from.isReal())
      value = toReal(op, value, from, flushesSource);
    if (to.isReal()) {
      Value *whole = from.isReal() ? toWhole(op, value) : nullptr;
      value = finish.apply(op, fromNumber(op, whole ? whole : value, to, mode, from.isSigned()), to);
    } else if (from.isReal()) {
      value = toInteger(op, value, to);
    } else {
      value = finish.saturates ? op.clamp(value, from, to) : op.resize(value, to.bits, from.isSigned());
    }
    lanes.push_back(value);
  }
  op.write(op.operand(0), op.pack(lanes), to.isSigned());
}

constexpr Row rows[] = {
    {"mov", Pred | Numbers, 2, [](Operation &op) { op.write(op.read(1)); }},
    {"cvt", Numbers | TensorFloat, 4, convert},
};

} // namespace

ArrayRef<Row> conversionRows() { return rows; }

} // namespace chip::ptx
