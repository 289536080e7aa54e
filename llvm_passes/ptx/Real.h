// Between the bits of PTX's floating-point types and LLVM's values. The 16-bit types compute as floats.
#pragma once

#include "ptx/Operation.h"

#include "chip/device/bits.h"

namespace chip::ptx {

using __chip::rounding;

/// The bits of a float that a tf32 has.
constexpr uint32_t tensorFloatBits = 0xffffe000;

/// Takes the rounding modifier, if there is one.
std::optional<rounding> takeRounding(Operation &op);

/// Subnormal numbers become zeros.
Value *flush(Operation &op, Value *bits, Scalar type);
Value *toReal(Operation &op, Value *bits, Scalar type, bool flushed = false);
/// `value` is a float, a double or an integer.
Value *fromNumber(Operation &op, Value *value, Scalar type, rounding mode = __chip::round_rn, bool isSigned = false);

/// What the modifiers ftz, sat and relu do to a result.
struct Finish {
  bool flushes, saturates, rectifies;

  explicit Finish(Operation &op) : flushes(op.take("ftz")), saturates(op.take("sat")), rectifies(op.take("relu")) {}
  Value *apply(Operation &op, Value *bits, Scalar type) const;
};

} // namespace chip::ptx
