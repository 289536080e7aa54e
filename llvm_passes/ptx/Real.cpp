#include "ptx/Real.h"

using namespace llvm;

namespace chip::ptx {
namespace {

const fltSemantics &semanticsOf(Scalar type) {
  if (type.bits == 16)
    return type.kind == Scalar::BFloat ? APFloat::BFloat() : APFloat::IEEEhalf();
  return type.bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

} // namespace

std::optional<rounding> takeRounding(Operation &op) {
  static constexpr const char *names[] = {"rn", "rz", "rp", "rm"};
  for (auto [mode, name] : enumerate(names))
    if (op.take(name))
      return rounding(mode);
  return std::nullopt;
}

Value *flush(Operation &op, Value *bits, Scalar type) {
  Value *tiny = op.CreateIsNull(op.CreateAnd(bits, APFloat::getInf(semanticsOf(type)).bitcastToAPInt()));
  return op.CreateSelect(tiny, op.CreateAnd(bits, APInt::getSignMask(type.bits)), bits);
}

Value *toReal(Operation &op, Value *bits, Scalar type, bool flushed) {
  if (flushed)
    bits = flush(op, bits, type);
  if (type.kind == Scalar::BFloat)
    return op.CreateBitCast(op.CreateShl(op.resize(bits, 32), 16), op.getFloatTy());
  Value *real = op.CreateBitCast(bits, Type::getFloatingPointTy(op.getContext(), semanticsOf(type)));
  return type.bits == 16 ? op.CreateFPExt(real, op.getFloatTy()) : real;
}

Value *fromNumber(Operation &op, Value *value, Scalar type, rounding mode, bool isSigned) {
  Type *from = value->getType(), *to = Type::getFloatingPointTy(op.getContext(), semanticsOf(type));
  if (from->isIntegerTy() && type.bits > 16 && mode == __chip::round_rn)
    return toBits(op, isSigned ? op.CreateSIToFP(value, to) : op.CreateUIToFP(value, to));
  bool nearestFromFloat = from->isFloatTy() && mode == __chip::round_rn;
  if (nearestFromFloat && type.kind == Scalar::BFloat)
    return op.call("__chip_nearest_bfloat16", op.getInt16Ty(), value);
  if (nearestFromFloat || (!from->isIntegerTy() && type.bits > 16 &&
                           (mode == __chip::round_rn || type.bits >= from->getScalarSizeInBits())))
    return toBits(op, op.CreateFPCast(value, to));
  const char *source = from->isFloatTy() ? "float" : from->isDoubleTy() ? "double" : isSigned ? "signed" : "unsigned";
  if (from->isIntegerTy())
    value = op.resize(value, 64, isSigned);
  Value *digits = op.getInt32(APFloat::semanticsPrecision(semanticsOf(type)));
  return op.resize(op.call(Twine("__chip_ptx_round_") + source, op.getInt64Ty(), {value, digits, op.getInt32(mode)}),
                   type.bits);
}

Value *Finish::apply(Operation &op, Value *bits, Scalar type) const {
  if (flushes && type.bits < 64)
    bits = flush(op, bits, type);
  if (!saturates && !rectifies)
    return bits;
  Value *real = toReal(op, bits, type), *zero = Constant::getNullValue(real->getType());
  bits = op.CreateSelect(saturates ? op.CreateFCmpULE(real, zero) : op.CreateFCmpOLE(real, zero), op.number(bits, 0),
                         bits);
  Value *one = op.getInt(APFloat::getOne(semanticsOf(type)).bitcastToAPInt());
  return saturates ? op.CreateBinaryIntrinsic(Intrinsic::umin, bits, one) : bits;
}

} // namespace chip::ptx
