// The parts of matrices that a warp's lanes hold, and how they are loaded and stored.
#pragma once

#include <cuda/cuda_bf16.h>

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}
__CHIP_DEVICE float __float_to_tf32(float value) {
  return __builtin_isnan(value) ? value : __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu);
}

template <class T> struct __stored : __chip::identity<T> {};
template <> struct __stored<precision::tf32> : __chip::identity<float> {};

/// A matrix is cut into blocks of 8 x 8, and each lane has two neighbours in a row of each. B is held transposed.
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static_assert(M % 8 == 0 && N % 8 == 0 && M * N <= 256 && K <= 16, "there is no such shape");
  static constexpr bool __is_b = __is_same(Use, matrix_b);
  static constexpr int __rows = __is_b ? N : M, __columns = __is_same(Use, accumulator) ? N : K;
  static constexpr int __down = __rows / 8, __across = (__columns + 7) / 8;

  static constexpr int num_elements = 2 * __down * __across, num_storage_elements = num_elements;
  typedef T element_type;
  typedef typename __stored<T>::type storage_element_type;
  alignas(4) alignas(storage_element_type) storage_element_type x[num_elements];

  /// Where a block's pair starts in `x`. Blocks go down a strip of 16 rows first, as on the hardware.
  static __CHIP_DEVICE constexpr int __index(int down, int across) {
    return 2 * (__is_b || __down == 1 ? down * __across + across : (down / 2 * __across + across) * 2 + down % 2);
  }

  /// Calls visit(index in x, offset in memory) for each of this lane's elements.
  template <class Visit> static __CHIP_DEVICE void __each(unsigned stride, layout_t layout, Visit visit) {
    // Rows are aligned to 16 bytes, and saying so lets pairs move as one.
    stride &= ~1u;
    unsigned lane = __chip_lane_id();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < num_elements; i++) {
      int down = i / 2 / __across, across = i / 2 % __across;
      unsigned row = down * 8 + lane / 4, column = (across * 8 + lane % 4 * 2 + i % 2) % __columns;
      visit(__index(down, across) + i % 2,
            (layout == mem_row_major) != __is_b ? row * stride + column : column * stride + row);
    }
    __syncwarp();
  }
};

template <class Part> __CHIP_DEVICE void fill_fragment(Part &part, const typename Part::storage_element_type &value) {
#pragma unroll
  for (auto &element : part.x)
    element = value;
}

template <class Use, int M, int N, int K, class T, class Layout>
__CHIP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const typename __stored<T>::type *matrix,
                                    unsigned stride,
                                    layout_t layout = __is_same(Layout, row_major) ? mem_row_major : mem_col_major) {
  matrix = (decltype(matrix))__builtin_assume_aligned(matrix, 8);
  part.__each(stride, layout, [&](int index, unsigned offset) { part.x[index] = matrix[offset]; });
}

template <int M, int N, int K, class T>
__CHIP_DEVICE void store_matrix_sync(T *matrix, const fragment<accumulator, M, N, K, T> &part, unsigned stride,
                                     layout_t layout) {
  matrix = (T *)__builtin_assume_aligned(matrix, 8);
  part.__each(stride, layout, [&](int index, unsigned offset) { matrix[offset] = part.x[index]; });
}

} // namespace wmma
} // namespace nvcuda
