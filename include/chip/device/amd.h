// The builtins of AMD's compiler that portable HIP programs use, as a GPU with 32 lanes has them.
#pragma once

#include "integers.h"
#include "math.h"
#include "synchronization.h"
#include "warp.h"

#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32

#define __CHIP_AMD(T, name) __CHIP_YIELDING __CHIP_DEVICE T __builtin_amdgcn_##name

#define __CHIP_AXIS(name, axis)                                                                                        \
  __CHIP_AMD(unsigned, workitem_id_##name)() { return __chip_thread_idx(axis); }                                       \
  __CHIP_AMD(unsigned, workgroup_id_##name)() { return __chip_block_idx(axis); }
__CHIP_AXIS(x, 0)
__CHIP_AXIS(y, 1)
__CHIP_AXIS(z, 2)
#undef __CHIP_AXIS
__CHIP_AMD(unsigned, wavefrontsize)() { return 32; }

__CHIP_AMD(void, s_barrier)() { __chip_barrier(); }
__CHIP_AMD(void, wave_barrier)() { __chip_sync_warp(__chip_active_mask()); }
/// The scopes within a block are "workgroup", "wavefront" and "singlethread"; then come "agent" and "".
__CHIP_AMD(void, fence)(int, const char *scope) {
  if (scope[0] == 'w' || scope[0] == 's')
    __threadfence_block();
  else if (scope[0] == 'a')
    __threadfence();
  else
    __threadfence_system();
}
__CHIP_AMD(void, s_sleep)(int periods) { __chip_sleep(32 * unsigned(periods)); }
__CHIP_AMD(unsigned long long, s_memtime)() { return __chip_clock(); }
// Hints to the instruction scheduler.
__CHIP_AMD(void, sched_barrier)(int) {}
__CHIP_AMD(void, s_setprio)(short) {}

__CHIP_AMD(unsigned, ballot_w32)(bool predicate) { return unsigned(__ballot(predicate)); }
__CHIP_AMD(unsigned long long, ballot_w64)(bool predicate) { return __ballot(predicate); }
__CHIP_AMD(unsigned, mbcnt_lo)(unsigned mask, unsigned sum) { return sum + __popcll(mask & __lanemask_lt()); }
__CHIP_AMD(unsigned, mbcnt_hi)(unsigned, unsigned sum) { return sum; }
__CHIP_AMD(int, readlane)(int value, int lane) { return __shfl(value, lane); }
__CHIP_AMD(int, readfirstlane)(int value) { return __shfl(value, __ffs(int(__chip_active_mask())) - 1); }
/// Lanes are addressed in bytes, four to each.
__CHIP_AMD(int, ds_bpermute)(int source, int value) { return __shfl(value, source >> 2); }
/// A lane that nobody sends to gets 0, and one that several do gets the highest one's value.
__CHIP_AMD(int, ds_permute)(int target, int value) {
  unsigned active = __chip_active_mask(), senders = active;
  for (int bit = 0; bit < 5; bit++)
    senders &= __chip_ballot(active, target >> (bit + 2) & 1) ^ ((__chip_lane_id() >> bit & 1) - 1);
  value = __shfl_sync(active, value, 31 - __clz(int(senders)));
  return senders ? value : 0;
}
/// The top bit of `pattern` chooses between a permutation of each four lanes, and masks to and, or and xor a lane with.
__CHIP_AMD(int, ds_swizzle)(int value, int pattern) {
  int lane = int(__chip_lane_id());
  return __shfl(value, pattern & 0x8000 ? (lane & ~3) | (pattern >> lane % 4 * 2 & 3)
                                        : ((lane & pattern) | pattern >> 5) ^ pattern >> 10);
}

#define __CHIP_EXCHANGES(f, T)                                                                                         \
  __CHIP_DEVICE T __hip_ds_bpermute##f(int source, T value) { return __shfl(value, source >> 2); }                     \
  __CHIP_DEVICE T __hip_ds_permute##f(int target, T value) {                                                           \
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_permute(target, __builtin_bit_cast(int, value)));                 \
  }                                                                                                                    \
  __CHIP_DEVICE T __hip_ds_swizzle##f(T value, int pattern) {                                                          \
    return __builtin_bit_cast(T, __builtin_amdgcn_ds_swizzle(__builtin_bit_cast(int, value), pattern));                \
  }
__CHIP_EXCHANGES(, unsigned)
__CHIP_EXCHANGES(f, float)
#undef __CHIP_EXCHANGES

/// Selectors 0 to 7 take a byte, 8 to 11 the sign of a half, 12 gives zeros and the rest ones.
__CHIP_AMD(unsigned, perm)(unsigned high, unsigned low, unsigned selectors) {
  unsigned long long both = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    unsigned choice = selectors >> shift & 0xff;
    bool ones = choice < 12 ? both >> (choice % 4 * 16 + 15) & 1 : choice > 12;
    result |= (choice < 8 ? unsigned(both >> 8 * choice) & 0xff : ones * 0xffu) << shift;
  }
  return result;
}
__CHIP_AMD(unsigned, alignbit)(unsigned high, unsigned low, unsigned shift) {
  return __funnelshift_r(low, high, shift);
}
__CHIP_AMD(unsigned, ubfe)(unsigned value, unsigned offset, unsigned width) {
  return __bitextract_u32(value, offset, width);
}

namespace __chip {
/// `sum` plus the products of the bytes of `a` and `b`, which wraps or stops at the ends of T's range.
template <class T> __CHIP_DEVICE T dot4(T a, T b, T sum, bool a_signed, bool b_signed, bool clamp) {
  T products = T(__chip_dot(unsigned(a), unsigned(b), 0, 4, a_signed, b_signed));
  return clamp ? __builtin_elementwise_add_sat(products, sum) : T(unsigned(products) + unsigned(sum));
}
} // namespace __chip
__CHIP_AMD(int, sdot4)(int a, int b, int sum, bool clamp) { return __chip::dot4(a, b, sum, true, true, clamp); }
__CHIP_AMD(unsigned, udot4)(unsigned a, unsigned b, unsigned sum, bool clamp) {
  return __chip::dot4(a, b, sum, false, false, clamp);
}
__CHIP_AMD(int, sudot4)(bool a_signed, int a, bool b_signed, int b, int sum, bool clamp) {
  return __chip::dot4(a, b, sum, a_signed, b_signed, clamp);
}
__CHIP_YIELDING __CHIP_DEVICE int amd_mixed_dot(char4 a, char4 b, int sum, bool clamp) {
  return __builtin_amdgcn_sdot4(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), sum, clamp);
}
__CHIP_YIELDING __CHIP_DEVICE unsigned amd_mixed_dot(uchar4 a, uchar4 b, unsigned sum, bool clamp) {
  return __builtin_amdgcn_udot4(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), sum, clamp);
}

__CHIP_AMD(float, rcpf)(float x) { return __fdividef(1, x); }
__CHIP_AMD(float, rsqf)(float x) { return rsqrtf(x); }
__CHIP_AMD(float, sqrtf)(float x) { return sqrtf(x); }
__CHIP_AMD(float, exp2f)(float x) { return exp2f(x); }
__CHIP_AMD(float, logf)(float x) { return __log2f(x); }
__CHIP_AMD(float, fmed3f)(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }

#undef __CHIP_AMD
