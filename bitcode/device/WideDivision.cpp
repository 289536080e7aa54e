// Division of 128-bit integers by long division in 32-bit digits. Left to LLVM, it would go bit by bit.
#include "Primitives.h"

namespace {

using Wide = unsigned __int128;

CHIP_INLINE uint64_t upperHalf(Wide value) { return value >> 64; }

/// The next digit of a quotient. `divisor` has its top bit set and is more than `rest`, which becomes the remainder.
CHIP_INLINE uint64_t nextDigit(uint64_t &rest, uint32_t digit, uint64_t divisor) {
  // The estimate from the divisor's first digit is too large by at most 2.
  uint64_t quotient = __builtin_elementwise_min(rest / (divisor >> 32), uint64_t{0xffffffff});
  __int128 left = (Wide{rest} << 32 | digit) - Wide{quotient} * divisor;
  for (int correction = 0; correction < 2; correction++) {
    quotient -= left < 0;
    left += left < 0 ? divisor : 0;
  }
  rest = left;
  return quotient;
}

/// For a quotient that fits 64 bits, and a divisor with its top bit set.
CHIP_INLINE uint64_t divideNormalized(Wide dividend, uint64_t divisor) {
  uint64_t rest = upperHalf(dividend), first = nextDigit(rest, dividend >> 32, divisor);
  return first << 32 | nextDigit(rest, dividend, divisor);
}

CHIP_INLINE Wide magnitude(__int128 value) { return value < 0 ? -Wide(value) : value; }

} // namespace

CHIP_EXPORT Wide __chip_udiv128(Wide dividend, Wide divisor) {
  if (uint64_t top = upperHalf(divisor)) {
    // The divisor's first 64 bits give the quotient, or one more.
    int shift = __builtin_clzll(top);
    uint64_t quotient = divideNormalized(dividend >> 1, upperHalf(divisor << shift)) >> (63 - shift);
    quotient -= quotient != 0;
    return quotient + Wide{dividend - quotient * divisor >= divisor};
  }
  uint64_t word = divisor, upper = upperHalf(dividend) / word;
  int shift = __builtin_clzll(word | 1);
  return Wide{upper} << 64 | divideNormalized((dividend - (Wide{upper * word} << 64)) << shift, word << shift);
}

CHIP_EXPORT Wide __chip_sdiv128(__int128 dividend, __int128 divisor) {
  Wide quotient = __chip_udiv128(magnitude(dividend), magnitude(divisor));
  return (dividend < 0) != (divisor < 0) ? -quotient : quotient;
}
