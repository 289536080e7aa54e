// Warp-wide matrix products of halves and bfloat16s, built from the 16 x 8 x 16 product that __chip_mma does.
#pragma once

#include <cuda/cuda_bf16.h>

#ifdef __CHIP_KERNEL_LANGUAGE
namespace __chip {

// These work also where a program has turned off the conversions of __half.
__CHIP_DEVICE float widened(float value) { return value; }
__CHIP_DEVICE float widened(__half value) { return __half2float(value); }
__CHIP_DEVICE void assign(float &to, float value) { to = value; }
__CHIP_DEVICE void assign(__half &to, float value) { to = __float2half(value); }

} // namespace __chip

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static_assert(K == 16 && M * N == 256 && M >= 8 && N >= 8, "the shapes are 16x16x16, 32x8x16 and 8x32x16");
  static_assert(__is_same(T, __half) ||
                    (__is_same(Use, accumulator) ? __is_same(T, float) : __is_same(T, __nv_bfloat16)),
                "the factors are half or bfloat16, and the sums are float or half");

  static constexpr int num_elements = __is_same(Use, matrix_a) ? M / 2 : __is_same(Use, matrix_b) ? N / 2 : 8;
  static constexpr int num_storage_elements = num_elements;
  typedef T element_type, storage_element_type;
  __align__(4) T x[num_elements];

  /// Calls visit(element, offset) for this lane's elements, which come in pairs from blocks of 8 x 8.
  template <class Self, class Visit>
  static __CHIP_DEVICE void __each(Self &self, unsigned stride, bool by_rows, Visit visit) {
    constexpr bool is_b = __is_same(Use, matrix_b);
    // B is held transposed. Blocks go down a strip of 16 rows first, or of 8 where that is all there is.
    constexpr int strip = is_b || M == 8 ? 1 : 2, across = __is_same(Use, accumulator) ? N / 8 : 2;
    unsigned lane = __chip_lane_id();
#pragma unroll
    for (int i = 0; i < num_elements; i++) {
      int block = i / 2;
      unsigned row = (block / (strip * across) * strip + block % strip) * 8 + lane / 4;
      unsigned column = block / strip % across * 8 + lane % 4 * 2 + i % 2;
      visit(self.x[i], by_rows != is_b ? row * stride + column : column * stride + row);
    }
  }

  __CHIP_DEVICE unsigned __pair(int index) const {
    return 2 * index < num_elements ? x[2 * index].__x | unsigned(x[2 * index + 1].__x) << 16 : 0;
  }
};

template <class Use, int M, int N, int K, class T, class Layout>
__CHIP_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &part,
                                 const typename __chip::identity<T>::type &value) {
#pragma unroll
  for (T &element : part.x)
    element = value;
}

template <class Use, int M, int N, int K, class T, class Layout>
__CHIP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const T *matrix, unsigned stride,
                                    layout_t layout = __is_same(Layout, row_major) ? mem_row_major : mem_col_major) {
  // The matrix and its rows are aligned to 16 bytes, and saying so lets pairs load as one.
  const T *aligned = (const T *)__builtin_assume_aligned(matrix, 16);
  __syncwarp();
  part.__each(part, stride & ~3u, layout == mem_row_major,
              [=](T &element, unsigned offset) { element = aligned[offset]; });
  __syncwarp();
}

template <int M, int N, int K, class T>
__CHIP_DEVICE void store_matrix_sync(T *matrix, const fragment<accumulator, M, N, K, T> &part, unsigned stride,
                                     layout_t layout) {
  T *aligned = (T *)__builtin_assume_aligned(matrix, 16);
  __syncwarp();
  part.__each(part, stride & ~3u, layout == mem_row_major,
              [=](T element, unsigned offset) { aligned[offset] = element; });
  __syncwarp();
}

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__CHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                            const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                            const fragment<accumulator, M, N, K, C> &c, bool saturate = false) {
  constexpr int used = M == 8 ? 2 : 4;
  constexpr float largest = sizeof(D) == 2 ? 65504.0f : __FLT_MAX__;
#pragma unroll
  for (int tile = 0; tile < 8 / used; tile++) {
    float sums[4] = {};
#pragma unroll
    for (int i = 0; i < used; i++)
      sums[i] = __chip::widened(c.x[tile * used + i]);
    int of_a = M == 32 ? 4 * tile : 0, of_b = M == 32 ? 0 : 2 * tile;
    __chip_mma(sums, a.__pair(of_a), M == 8 ? 0 : a.__pair(of_a + 1), a.__pair(M == 8 ? 1 : of_a + 2),
               a.__pair(of_a + 3), b.__pair(of_b), b.__pair(of_b + 1), __is_same(T, __nv_bfloat16));
#pragma unroll
    for (int i = 0; i < used; i++) {
      float finite = __builtin_isnan(sums[i]) ? 0 : fminf(fmaxf(sums[i], -largest), largest);
      __chip::assign(d.x[tile * used + i], saturate ? finite : sums[i]);
    }
  }
}

} // namespace wmma
} // namespace nvcuda
#endif
