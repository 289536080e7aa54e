// A warp's matrix product from shuffles, for targets without an instruction for it.
#include "Primitives.h"
#include "chip/narrow/formats.h"

using namespace __chip;

CHIP_INLINE float element(unsigned word, int index, int isBfloat) {
  auto bits = bits16(word >> 16 * index);
  return isBfloat ? bfloat16_bits::widen(bits) : half_bits::widen(bits);
}

// Four neighbouring lanes hold rows r and r + 8 of A and of the sums, and column r of B.
CHIP_EXPORT void __chip_mma(float *sums, unsigned a0, unsigned a1, unsigned a2, unsigned a3, unsigned b0, unsigned b1,
                            int is_bfloat16) {
  unsigned lane = __chip_lane_id(), rowLanes = lane & ~3u, columnLanes = lane % 4 * 8;
  auto accumulate = [&](unsigned upper, unsigned lower, unsigned b, unsigned part) __attribute__((always_inline)) {
    unsigned rows[] = {__chip_read_lane(~0u, upper, rowLanes + part), __chip_read_lane(~0u, lower, rowLanes + part)};
    unsigned columns[] = {__chip_read_lane(~0u, b, columnLanes + part),
                          __chip_read_lane(~0u, b, columnLanes + 4 + part)};
#pragma unroll
    for (int i = 0; i < 8; i++)
      sums[i % 4] = __builtin_fmaf(element(rows[i % 4 / 2], i / 4, is_bfloat16),
                                   element(columns[i % 2], i / 4, is_bfloat16), sums[i % 4]);
  };
  for (unsigned part = 0; part < 4; part++) {
    accumulate(a0, a1, b0, part);
    accumulate(a2, a3, b1, part);
  }
}
