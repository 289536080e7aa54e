// Integer intrinsics.
#include "chip/device/integers.h"
#include "Primitives.h"

using Wide = unsigned long long;

CHIP_EXPORT int __clz(int value) { return __builtin_clzg(unsigned(value), 32); }
CHIP_EXPORT int __clzll(long long value) { return __builtin_clzg(Wide(value), 64); }
CHIP_EXPORT int __ffs(int value) { return __builtin_ffs(value); }
CHIP_EXPORT int __ffsll(long long value) { return __builtin_ffsll(value); }
CHIP_EXPORT int __popc(unsigned value) { return __builtin_popcount(value); }
CHIP_EXPORT int __popcll(Wide value) { return __builtin_popcountll(value); }
CHIP_EXPORT unsigned __brev(unsigned value) { return __builtin_bitreverse32(value); }
CHIP_EXPORT Wide __brevll(Wide value) { return __builtin_bitreverse64(value); }

/// A selector's top bit spreads the sign of the byte that it chooses.
CHIP_EXPORT unsigned __chip_permute(unsigned low, unsigned high, unsigned selector) {
  auto byte = [&](unsigned choice) {
    unsigned chosen = (choice & 4 ? high : low) >> (choice & 3) * 8 & 0xff;
    return choice & 8 ? (chosen >> 7) * 0xff : chosen;
  };
  return byte(selector) | byte(selector >> 4) << 8 | byte(selector >> 8) << 16 | byte(selector >> 12) << 24;
}
CHIP_EXPORT unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  return __chip_permute(low, high, selector & 0x7777);
}

CHIP_EXPORT unsigned __fns(unsigned mask, unsigned base, int offset) {
  base %= 32;
  if (offset == 0)
    return mask >> base & 1 ? base : ~0u;
  unsigned candidates = offset > 0 ? mask >> base : __brev(mask) >> (31 - base);
  for (unsigned skip = (offset > 0 ? offset : 0u - offset) - 1; skip && candidates; skip--)
    candidates &= candidates - 1;
  if (!candidates)
    return ~0u;
  return offset > 0 ? base + __builtin_ctz(candidates) : base - __builtin_ctz(candidates);
}

CHIP_EXPORT unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return shift % 32 ? high << shift % 32 | low >> (32 - shift % 32) : high;
}
CHIP_EXPORT unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return shift % 32 ? low >> shift % 32 | high << (32 - shift % 32) : low;
}
CHIP_EXPORT unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
CHIP_EXPORT unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

CHIP_EXPORT int __mul24(int a, int b) { return int(unsigned(a << 8 >> 8) * unsigned(b << 8 >> 8)); }
CHIP_EXPORT unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
CHIP_EXPORT int __mulhi(int a, int b) { return int(static_cast<long long>(a) * b >> 32); }
CHIP_EXPORT unsigned __umulhi(unsigned a, unsigned b) { return Wide(a) * b >> 32; }

CHIP_EXPORT Wide __umul64hi(Wide a, Wide b) {
  Wide aLow = unsigned(a), aHigh = a >> 32, bLow = unsigned(b), bHigh = b >> 32;
  Wide first = aHigh * bLow + (aLow * bLow >> 32), second = aLow * bHigh + unsigned(first);
  return aHigh * bHigh + (first >> 32) + (second >> 32);
}
CHIP_EXPORT long long __mul64hi(long long a, long long b) {
  return static_cast<long long>(__umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0));
}

CHIP_EXPORT int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
CHIP_EXPORT unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
CHIP_EXPORT unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
CHIP_EXPORT unsigned __sad(int a, int b, unsigned sum) { return sum + (a < b ? unsigned(b) - a : unsigned(a) - b); }
CHIP_EXPORT unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a < b ? b - a : a - b); }
