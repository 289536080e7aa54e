// 128-bit integers from 64-bit operations, which is all that drivers have.
#pragma once

#include "Primitives.h"

namespace chip::math {

struct Wide {
  uint64_t high, low;
};

CHIP_INLINE Wide wideProduct(uint64_t a, uint64_t b) {
  uint64_t aLow = uint32_t(a), aHigh = a >> 32, bLow = uint32_t(b), bHigh = b >> 32;
  uint64_t first = aHigh * bLow + (aLow * bLow >> 32), second = aLow * bHigh + uint32_t(first);
  return {aHigh * bHigh + (first >> 32) + (second >> 32), a * b};
}

CHIP_INLINE Wide operator+(Wide a, Wide b) { return {a.high + b.high + (a.low + b.low < a.low), a.low + b.low}; }
CHIP_INLINE Wide operator-(Wide a, Wide b) { return {a.high - b.high - (a.low < b.low), a.low - b.low}; }

/// The upper half of `value` shifted left by 0 to 63 bits.
CHIP_INLINE uint64_t upperAfterShift(Wide value, int count) {
  return value.high << count | value.low >> 1 >> (63 - count);
}

} // namespace chip::math
