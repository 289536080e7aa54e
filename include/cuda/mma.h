// Matrix products by whole warps.
#pragma once

#include <cuda/cuda_bf16.h>

#ifdef __CHIP_KERNEL_LANGUAGE
#include <chip/matrix_fragments.h>

namespace __chip {

// These work also where a program has turned off the conversions of __half.
template <class T> __CHIP_DEVICE T widened(T value) { return value; }
__CHIP_DEVICE float widened(__half value) { return __half2float(value); }
template <class T> __CHIP_DEVICE void set_sum(T &to, T value, bool) { to = value; }
__CHIP_DEVICE void set_sum(float &to, float value, bool finite, float largest = __FLT_MAX__) {
  to = !finite ? value : __builtin_isnan(value) ? 0 : fminf(fmaxf(value, -largest), largest);
}
__CHIP_DEVICE void set_sum(__half &to, float value, bool finite) {
  set_sum(value, value, finite, 65504);
  to = __float2half(value);
}
__CHIP_DEVICE void set_sum(int &to, long long value, bool saturates) {
  to = int(saturates ? min(max(value, -1ll - __INT_MAX__), 0ll + __INT_MAX__) : value);
}

/// A float factor is a TensorFloat-32, whose low bits do not count.
__CHIP_DEVICE float factor(float value) { return __uint_as_float(__float_as_uint(value) & ~0x1fffu); }
template <class T> __CHIP_DEVICE auto factor(T value) -> decltype(+value) { return value; }

template <class Part> __CHIP_DEVICE unsigned pair_at(const Part &part, int down, int across) {
  int index = part.__index(down, across);
  return down < part.__down ? part.x[index].__x | unsigned(part.x[index + 1].__x) << 16 : 0;
}

/// For 16-bit factors, in pieces of 16 x 8.
template <class Sums, class A, class B, class Sum>
__CHIP_DEVICE typename enable_if<sizeof(typename A::storage_element_type) == 2>::type multiply(Sum *sums, const A &a,
                                                                                               const B &b) {
#pragma unroll
  for (int piece = 0; piece < (A::__down + 1) / 2 * B::__down; piece++) {
    int down = piece / B::__down * 2, across = piece % B::__down;
    Sum *upper = sums + Sums::__index(down, across);
    float four[4] = {};
    __builtin_memcpy(four, upper, A::__down > 1 ? 16 : 8);
    __chip_mma(four, pair_at(a, down, 0), pair_at(a, down + 1, 0), pair_at(a, down, 1), pair_at(a, down + 1, 1),
               pair_at(b, across, 0), pair_at(b, across, 1), __is_same(typename A::element_type, __nv_bfloat16));
    __builtin_memcpy(upper, four, A::__down > 1 ? 16 : 8);
  }
}

/// For the others, with shuffles.
template <class Sums, class A, class B, class Sum>
__CHIP_DEVICE typename enable_if<sizeof(typename A::storage_element_type) != 2>::type multiply(Sum *sums, const A &a,
                                                                                               const B &b) {
  unsigned lane = __chip_lane_id();
  for (int holder = 0; holder < min(A::__columns, 8) / 2; holder++)
#pragma unroll
    for (int k = 0; k < 2 * A::__across; k++) {
      decltype(factor(a.x[0])) rows[A::__down], columns[2 * B::__down];
#pragma unroll
      for (int i = 0; i < A::__down; i++)
        rows[i] = __shfl_sync(~0u, factor(a.x[a.__index(i, k / 2) + k % 2]), holder, 4);
#pragma unroll
      for (int j = 0; j < 2 * B::__down; j++)
        columns[j] = __shfl_sync(~0u, factor(b.x[b.__index(j / 2, k / 2) + k % 2]), lane % 4 * 8 + j % 2 * 4 + holder);
#pragma unroll
      for (int i = 0; i < Sums::num_elements; i++) {
        int row = i / (2 * B::__down), column = i % (2 * B::__down);
        sums[Sums::__index(row, column / 2) + column % 2] += rows[row] * columns[column];
      }
    }
}

template <class T> struct running_sum : identity<decltype(widened(T()))> {};
template <> struct running_sum<int> : identity<long long> {};

} // namespace __chip

namespace nvcuda {
namespace wmma {

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__CHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                            const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                            const fragment<accumulator, M, N, K, C> &c, bool saturate = false) {
  typedef fragment<accumulator, M, N, K, C> Sums;
  typename __chip::running_sum<C>::type sums[Sums::num_elements];
#pragma unroll
  for (int i = 0; i < Sums::num_elements; i++)
    sums[i] = __chip::widened(c.x[i]);
  __chip::multiply<Sums>(sums, a, b);
#pragma unroll
  for (int i = 0; i < Sums::num_elements; i++)
    __chip::set_sum(d.x[i], sums[i], saturate);
}

} // namespace wmma
} // namespace nvcuda
#endif
