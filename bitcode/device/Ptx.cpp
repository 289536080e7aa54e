// What llvm_passes/ptx calls for the instructions that are easier said in C++.
#include "Primitives.h"
#include "chip/device/atomics.h"
#include "chip/narrow/formats.h"

#define EXPORT CHIP_EXPORT __attribute__((always_inline))

using namespace __chip;
using Wide = unsigned long long;

namespace {

template <class T> constexpr unsigned bitsOf = 8 * sizeof(T);
unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }
template <class T> T lowBits(unsigned count) { return count < bitsOf<T> ? (T(1) << count) - 1 : ~T(0); }

/// A field ends with its word. The mask depends only on the position, which is mostly the same in all threads.
template <class T> T fieldMask(unsigned start, unsigned length) {
  return lowBits<T>(least(length, bitsOf<T> - least(start, bitsOf<T>)));
}

template <class T> T extract(T value, unsigned start, unsigned length, bool isSigned) {
  T mask = fieldMask<T>(start, length), field = value >> start % bitsOf<T> & mask;
  return isSigned && length && value >> least(start + length - 1, bitsOf<T> - 1) & 1 ? field | ~mask : field;
}

template <class T> T insert(T field, T value, unsigned start, unsigned length) {
  T mask = fieldMask<T>(start, length) << start % bitsOf<T>;
  return (value & ~mask) | (field << start % bitsOf<T> & mask);
}

template <class From> __attribute__((always_inline)) Wide round(From value, int digits, int mode) {
  exact number = exactly(value);
  switch (digits) {
  case 8: return bfloat16_format::encode(number, rounding(mode));
  case 11: return half_format::encode(number, rounding(mode));
  case 24: return float_format::encode(number, rounding(mode));
  default: return double_format::encode(number, rounding(mode));
  }
}

template <unsigned Bytes> void copy(void *to, const void *from, unsigned present) {
  if (present >= Bytes)
    __builtin_memcpy(__builtin_assume_aligned(to, Bytes), __builtin_assume_aligned(from, Bytes), Bytes);
  else
    for (unsigned i = 0; i < Bytes; i++)
      static_cast<char *>(to)[i] = i < present ? static_cast<const char *>(from)[i] : char(0);
}

} // namespace

#define FIELDS(bits, T)                                                                                                \
  EXPORT T __chip_ptx_bfe##bits(T value, unsigned start, unsigned length, int isSigned) {                              \
    return extract(value, start & 0xff, length & 0xff, isSigned);                                                      \
  }                                                                                                                    \
  EXPORT T __chip_ptx_bfi##bits(T field, T value, unsigned start, unsigned length) {                                   \
    return insert(field, value, start & 0xff, length & 0xff);                                                          \
  }
FIELDS(32, unsigned)
FIELDS(64, Wide)

// A device that does not tell a thread where it runs counts as one multiprocessor.
EXPORT unsigned __chip_unit_index() { return 0; }
EXPORT unsigned __chip_unit_count() { return 1; }

// `digits` names the format by its precision.
EXPORT Wide __chip_ptx_round_float(float value, int digits, int mode) { return round(value, digits, mode); }
EXPORT Wide __chip_ptx_round_double(double value, int digits, int mode) { return round(value, digits, mode); }
EXPORT Wide __chip_ptx_round_signed(long long value, int digits, int mode) { return round(value, digits, mode); }
EXPORT Wide __chip_ptx_round_unsigned(Wide value, int digits, int mode) { return round(value, digits, mode); }
EXPORT float __chip_ptx_fma_to_odd(float a, float b, float c) { return fma_to_odd(a, b, c); }

EXPORT unsigned __chip_ptx_cas16(bits16 *address, unsigned expected, unsigned value) {
  return atomicCAS(address, bits16(expected), bits16(value));
}

EXPORT void __chip_ptx_copy4(void *to, const void *from, unsigned present) { copy<4>(to, from, present); }
EXPORT void __chip_ptx_copy8(void *to, const void *from, unsigned present) { copy<8>(to, from, present); }
EXPORT void __chip_ptx_copy16(void *to, const void *from, unsigned present) { copy<16>(to, from, present); }

/// Row `index` of one of a warp's 8 x 8 matrices, whose rows are where eight lanes say.
CHIP_INLINE bits16 *matrixRow(char *ownRow, unsigned matrix, unsigned index) {
  auto low = unsigned(reinterpret_cast<uintptr_t>(ownRow));
  return reinterpret_cast<bits16 *>(ownRow +
                                    int(__chip_shuffle(~0u, low, 8 * matrix + index, 32, __CHIP_SHUFFLE_INDEX) - low));
}

/// This lane's two elements of a matrix.
EXPORT unsigned __chip_ptx_ldmatrix(char *ownRow, unsigned matrix, int transposed) {
  unsigned lane = __chip_lane_id();
  if (!transposed)
    return reinterpret_cast<unsigned *>(matrixRow(ownRow, matrix, lane / 4))[lane % 4];
  unsigned first = matrixRow(ownRow, matrix, lane % 4 * 2)[lane / 4];
  return first | unsigned(matrixRow(ownRow, matrix, lane % 4 * 2 + 1)[lane / 4]) << 16;
}

EXPORT unsigned __chip_ptx_transpose(unsigned pair) {
  unsigned lane = __chip_lane_id();
  auto element = [&](unsigned row) {
    return __chip_shuffle(~0u, pair, 4 * row + lane / 8, 32, __CHIP_SHUFFLE_INDEX) >> lane / 4 % 2 * 16 & 0xffff;
  };
  unsigned first = element(lane % 4 * 2);
  return first | element(lane % 4 * 2 + 1) << 16;
}

EXPORT void __chip_ptx_stmatrix(char *ownRow, unsigned matrix, unsigned pair) {
  unsigned lane = __chip_lane_id();
  reinterpret_cast<unsigned *>(matrixRow(ownRow, matrix, lane / 4))[lane % 4] = pair;
  __chip_sync_warp(~0u);
}
