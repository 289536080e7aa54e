// PROFILES: intel level0
// Warp-wide matrix products in every shape and layout. The factors are small, so the sums are exact.
#include "check.h"

#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;

constexpr int size = 32;
template <class T> using Stored = std::conditional_t<std::is_same<T, precision::tf32>::value, float, T>;

template <class Layout> __host__ __device__ int at(int row, int column) {
  return std::is_same<Layout, row_major>::value ? row * size + column : column * size + row;
}

/// D = A B + 2 C, with one tile for each warp.
template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const Stored<T> *a, const Stored<T> *b, Sum *d) {
  int warp = threadIdx.x / 32, row = warp / (size / N) * M, column = warp % (size / N) * N;
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sums, before;
  fill_fragment(sums, Sum(0.0f));
  for (int k = 0; k < size; k += K) {
    load_matrix_sync(left, a + at<LayoutA>(row, k), size);
    load_matrix_sync(right, b + at<LayoutB>(k, column), size);
    mma_sync(sums, left, right, sums);
  }
  layout_t layout = std::is_same<LayoutB, row_major>::value ? mem_row_major : mem_col_major;
  load_matrix_sync(before, d + at<LayoutB>(row, column), size, layout);
  for (int i = 0; i < sums.num_elements; i++)
    sums.x[i] += before.x[i] + before.x[i];
  store_matrix_sync(d + at<LayoutB>(row, column), sums, size, layout);
}

template <class T> std::vector<T> matrix(unsigned seed) {
  std::vector<T> values;
  while (values.size() < size * size) {
    seed = seed * 1664525 + 1013904223;
    values.push_back(T(float(int(seed >> 29) - 4)));
  }
  return values;
}

template <int M, int N, int K, class T, class Sum, class LayoutA, class LayoutB> void checkProduct() {
  auto a = matrix<Stored<T>>(1), b = matrix<Stored<T>>(2);
  std::vector<Sum> c = matrix<Sum>(3);
  DeviceArray<Stored<T>> left(a), right(b);
  DeviceArray<Sum> sums(c);
  multiply<M, N, K, T, Sum, LayoutA, LayoutB><<<1, size * size / (M * N) * 32>>>(left, right, sums);
  std::vector<Sum> d = sums.read();
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++) {
      float wanted = 2 * float(c[at<LayoutB>(row, column)]);
      for (int k = 0; k < size; k++)
        wanted += float(a[at<LayoutA>(row, k)]) * float(b[at<LayoutB>(k, column)]);
      CHECK(float(d[at<LayoutB>(row, column)]) == wanted);
    }
}

int main() {
  checkProduct<16, 16, 16, __half, float, row_major, col_major>();
  checkProduct<32, 8, 16, __half, __half, col_major, row_major>();
  checkProduct<8, 32, 16, __nv_bfloat16, float, row_major, row_major>();
  checkProduct<16, 16, 16, signed char, int, row_major, col_major>();
  checkProduct<16, 16, 8, precision::tf32, float, col_major, col_major>();
  checkProduct<8, 8, 4, double, double, row_major, col_major>();
}
