// The operations on 16-bit numbers that device code calls by name, since some devices have instructions for them.
#include "Primitives.h"
#include "chip/narrow/formats.h"

namespace __chip {

CHIP_EXPORT bits16 __chip_nearest_bfloat16(float value) { return bfloat16_bits::nearest(value); }
CHIP_EXPORT bits16 __chip_fma_bfloat16(bits16 a, bits16 b, bits16 c) { return bfloat16_bits::fma(a, b, c); }
CHIP_EXPORT unsigned __chip_fma_bfloat16_pairs(unsigned a, unsigned b, unsigned c) {
  return bfloat16_bits::fma2(a, b, c);
}
CHIP_EXPORT bits16 __chip_extreme_number(bits16 a, bits16 b, int greater, int is_bfloat16) {
  return is_bfloat16 ? extreme<bfloat16_bits>(a, b, greater) : extreme<half_bits>(a, b, greater);
}

} // namespace __chip
