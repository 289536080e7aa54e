// SIMD on the halves or bytes of a word.
#include "Primitives.h"
#include "chip/device/integers.h"

namespace {

int part(unsigned word, int index, int bits, bool isSigned) {
  unsigned top = word << (32 - bits * (index + 1));
  return isSigned ? int(top) >> (32 - bits) : int(top >> (32 - bits));
}

/// One position of the operands, read as signed (a, b) and as unsigned (x, y).
template <int Bits> struct Parts {
  int a, b, x, y;

  static int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }
  static int signedLimit(int value) { return clamp(value, -(1 << (Bits - 1)), (1 << (Bits - 1)) - 1); }
  static int unsignedLimit(int value) { return clamp(value, 0, (1 << Bits) - 1); }
};

enum Result { Packed, Summed };

template <int Bits, class Operation> unsigned apply(unsigned left, unsigned right, Result how, Operation operation) {
  unsigned result = 0;
#pragma unroll
  for (int i = 0; i < 32 / Bits; i++) {
    unsigned value = operation(Parts<Bits>{part(left, i, Bits, true), part(right, i, Bits, true),
                                           part(left, i, Bits, false), part(right, i, Bits, false)});
    result += how == Summed ? value : (value & ((1 << Bits) - 1)) << i * Bits;
  }
  return result;
}

} // namespace

#define WIDTHS(name, parameters, right, how, value)                                                                    \
  CHIP_EXPORT unsigned name##2 parameters {                                                                            \
    return apply<16>(left, right, how, [](auto p) { return value; });                                                  \
  }                                                                                                                    \
  CHIP_EXPORT unsigned name##4 parameters {                                                                            \
    return apply<8>(left, right, how, [](auto p) { return value; });                                                   \
  }
#define UNARY(name, value) WIDTHS(name, (unsigned left), 0, Packed, value)
#define BINARY(name, value) WIDTHS(name, (unsigned left, unsigned right), right, Packed, value)
#define SUM(name, value) WIDTHS(name, (unsigned left, unsigned right), right, Summed, value)
#define COMPARISON(name, holds) BINARY(__vcmp##name, -int(holds)) BINARY(__vset##name, int(holds))
#define ORDER(name, op) COMPARISON(name##s, p.a op p.b) COMPARISON(name##u, p.x op p.y)

UNARY(__vabs, __builtin_abs(p.a))
UNARY(__vabsss, p.signedLimit(__builtin_abs(p.a)))
UNARY(__vneg, -p.a)
UNARY(__vnegss, p.signedLimit(-p.a))
BINARY(__vadd, p.x + p.y)
BINARY(__vaddss, p.signedLimit(p.a + p.b))
BINARY(__vaddus, p.unsignedLimit(p.x + p.y))
BINARY(__vsub, p.x - p.y)
BINARY(__vsubss, p.signedLimit(p.a - p.b))
BINARY(__vsubus, p.unsignedLimit(p.x - p.y))
BINARY(__vavgs, (p.a + p.b + (p.a + p.b >= 0)) >> 1)
BINARY(__vavgu, (p.x + p.y + 1) >> 1)
BINARY(__vhaddu, (p.x + p.y) >> 1)
BINARY(__vabsdiffs, __builtin_abs(p.a - p.b))
BINARY(__vabsdiffu, __builtin_abs(p.x - p.y))
SUM(__vsads, __builtin_abs(p.a - p.b))
SUM(__vsadu, __builtin_abs(p.x - p.y))
BINARY(__vmaxs, __builtin_elementwise_max(p.a, p.b))
BINARY(__vmaxu, __builtin_elementwise_max(p.x, p.y))
BINARY(__vmins, __builtin_elementwise_min(p.a, p.b))
BINARY(__vminu, __builtin_elementwise_min(p.x, p.y))
COMPARISON(eq, p.x == p.y)
COMPARISON(ne, p.x != p.y)
ORDER(ge, >=)
ORDER(gt, >)
ORDER(le, <=)
ORDER(lt, <)

CHIP_EXPORT unsigned __chip_dot(unsigned a, unsigned b, unsigned sum, int count, int a_signed, int b_signed) {
  auto product = [&](int i) { return unsigned(part(a, i, 32 / count, a_signed) * part(b, i, 8, b_signed)); };
  return sum + product(0) + product(1) + (count == 4 ? product(2) + product(3) : 0);
}
