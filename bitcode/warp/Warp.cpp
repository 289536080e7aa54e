// The warp builtins in terms of two primitives, reading a lane and ballot, for targets without them.
#include "Primitives.h"

using chip::abi::warpSize;

CHIP_EXPORT unsigned __chip_shuffle(unsigned mask, unsigned value, unsigned operand, unsigned width, int mode) {
  unsigned lane = __chip_lane_id(), first = lane & -width, last = first | (width - 1);
  operand %= warpSize;
  unsigned source = first | (operand & (width - 1));
  if (mode == __CHIP_SHUFFLE_UP)
    source = lane >= first + operand ? lane - operand : lane;
  else if (mode == __CHIP_SHUFFLE_DOWN)
    source = lane + operand <= last ? lane + operand : lane;
  else if (mode == __CHIP_SHUFFLE_XOR)
    source = (lane ^ operand) <= last ? lane ^ operand : lane;
  return __chip_read_lane(mask, value, source);
}

CHIP_EXPORT unsigned __chip_match_any(unsigned mask, unsigned value) {
  unsigned matches = 0;
  for (unsigned rest = __chip_ballot(mask, 1); rest;) {
    bool same = value == __chip_read_lane(mask, value, __builtin_ctz(rest));
    unsigned group = __chip_ballot(mask, same);
    matches = same ? group : matches;
    rest &= ~group;
  }
  return matches;
}

CHIP_INLINE unsigned combine(unsigned a, unsigned b, int op) {
  switch (op) {
  case __CHIP_REDUCE_ADD: return a + b;
  case __CHIP_REDUCE_MIN: return int(a) < int(b) ? a : b;
  case __CHIP_REDUCE_MAX: return int(a) > int(b) ? a : b;
  case __CHIP_REDUCE_UMIN: return a < b ? a : b;
  case __CHIP_REDUCE_UMAX: return a > b ? a : b;
  case __CHIP_REDUCE_AND: return a & b;
  case __CHIP_REDUCE_OR: return a | b;
  default: return a ^ b;
  }
}

CHIP_EXPORT unsigned __chip_reduce(unsigned mask, unsigned value, int op) {
  unsigned lane = __chip_lane_id(), present = __chip_ballot(mask, 1);
  // A butterfly in which any present lane of the other half speaks for that half.
#pragma unroll
  for (unsigned half = 1; half < warpSize; half *= 2) {
    unsigned others = present & (((1u << half) - 1) << ((lane ^ half) & -half));
    unsigned theirs = __chip_read_lane(mask, value, others ? __builtin_ctz(others) : lane);
    value = others ? combine(value, theirs, op) : value;
  }
  return value;
}
