// Five of the kernel benchmarks as a person would write them for a processor: vectors of 16 floats, registers blocked
// by hand, and a thread for each core. They have the kernels' names, sizes and arithmetic.
#include "../Inputs.h"
#include "../Timing.h"

#include <complex>
#include <cstring>

namespace {

constexpr int lanes = 16;
using Floats = float __attribute__((ext_vector_type(lanes)));
using Ints = int __attribute__((ext_vector_type(lanes)));
constexpr Floats ramp = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

Floats load(const float *from) {
  Floats values;
  std::memcpy(&values, from, sizeof values);
  return values;
}

template <class T, class Vector> void store(T *to, Vector values) { std::memcpy(to, &values, sizeof values); }

Floats mulAdd(Floats a, Floats b, Floats c) { return __builtin_elementwise_fma(a, b, c); }

/// Starts at a cache line, as device memory does.
template <class T> class Array {
public:
  explicit Array(size_t count) : storage(count + lanes) {}
  explicit Array(const std::vector<T> &values) : Array(values.size()) { std::ranges::copy(values, &(*this)[0]); }

  T &operator[](size_t index) {
    return storage[-reinterpret_cast<uintptr_t>(storage.data()) / sizeof(T) % lanes + index];
  }

private:
  std::vector<T> storage;
};

template <class Step> void time(const Selection &selection, const char *name, Step step) {
  measure(selection, name, step, [] {});
}

template <class T, class Expected> void check(const char *name, Array<T> &values, int count, Expected expected) {
  for (int i = count - 1; i >= 0; i -= count / 499 | 1)
    if (double wanted = expected(i); !(std::fabs(values[i] - wanted) <= 1e-2 * std::max(1.0, std::fabs(wanted)))) {
      std::printf("%s: element %d is %g, not %g\n", name, i, static_cast<double>(values[i]), wanted);
      std::exit(1);
    }
}

void triad(const Selection &selection, const char *name) {
  int n = selection.size(1 << 20);
  Array<float> out(n), b(randomValues<float>(n, 0, 1)), c(randomValues<float>(n, 0, 2));
  time(selection, name, [&, to = &out[0], first = &b[0], second = &c[0]] {
#pragma omp parallel for firstprivate(to, first, second)
    for (int i = 0; i < n; i += lanes)
      store(to + i, mulAdd(3, load(second + i), load(first + i)));
  });
  check(name, out, n, [&](int i) { return b[i] + 3.0 * c[i]; });
}

void convolve(const Selection &selection, const char *name) {
  constexpr int taps = 7, vectors = 4;
  const int n = selection.size(768, 2), padded = n + taps - 1;
  Array<float> out(n * n), in(randomValues<float>(padded * padded, 0, 1)),
      weights(randomValues<float>(taps * taps, 0, 1));
  time(selection, name, [&, to = &out[0], from = &in[0], weight = &weights[0]] {
#pragma omp parallel for firstprivate(to, from, weight)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x += vectors * lanes) {
        Floats sums[vectors] = {};
        for (int dy = 0; dy < taps; dy++)
          for (int dx = 0; dx < taps; dx++)
            for (int v = 0; v < vectors; v++)
              sums[v] = mulAdd(weight[dy * taps + dx], load(from + (y + dy) * padded + x + v * lanes + dx), sums[v]);
        for (int v = 0; v < vectors; v++)
          store(to + y * n + x + v * lanes, sums[v]);
      }
  });
  check(name, out, n * n, [&](int i) {
    double sum = 0;
    for (int tap = 0; tap < taps * taps; tap++)
      sum += weights[tap] * in[(i / n + tap / taps) * padded + i % n + tap % taps];
    return sum;
  });
}

/// An 8 by 32 tile of the product stays in registers.
void multiply(const Selection &selection, const char *name) {
  constexpr long rows = 8, vectors = 2;
  int n = selection.size(512, 3);
  Array<float> c(n * n), a(randomValues<float>(n * n, 0, 1)), b(randomValues<float>(n * n, 0, 2));
  time(selection, name, [&, to = &c[0], left = &a[0], right = &b[0]] {
#pragma omp parallel for firstprivate(to, left, right)
    for (long column = 0; column < n; column += vectors * lanes)
      for (long top = 0; top < n; top += rows) {
        Floats sums[rows][vectors] = {};
        for (long k = 0; k < n; k++)
          for (long row = 0; row < rows; row++)
            for (long v = 0; v < vectors; v++)
              sums[row][v] = mulAdd(left[(top + row) * n + k], load(right + k * n + column + v * lanes), sums[row][v]);
        for (long row = 0; row < rows; row++)
          for (long v = 0; v < vectors; v++)
            store(to + (top + row) * n + column + v * lanes, sums[row][v]);
      }
  });
  check(name, c, n * n, [&](int i) {
    double sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[i / n * n + k] * b[k * n + i % n];
    return sum;
  });
}

void attract(const Selection &selection, const char *name) {
  constexpr float softening = 0.01f;
  int n = 2 * selection.size(1536, 2);
  Array<float> out(3 * n), in(randomValues<float>(4 * n, 0, 1));
  time(selection, name, [&, to = &out[0], bodies = &in[0]] {
#pragma omp parallel for firstprivate(to, bodies)
    for (int first = 0; first < n; first += lanes) {
      Floats self[3], sum[3] = {};
      for (int i = 0; i < 3 * lanes; i++)
        self[i % 3][i / 3] = bodies[4 * (first + i / 3) + i % 3];
      for (const float *other = bodies; other != bodies + 4 * n; other += 4) {
        Floats d[3] = {other[0] - self[0], other[1] - self[1], other[2] - self[2]};
        Floats square = mulAdd(d[2], d[2], mulAdd(d[1], d[1], d[0] * d[0])) + softening;
        Floats inverse = 1 / __builtin_elementwise_sqrt(square), pull = other[3] * inverse * inverse * inverse;
        for (int axis = 0; axis < 3; axis++)
          sum[axis] = mulAdd(d[axis], pull, sum[axis]);
      }
      for (int i = 0; i < 3 * lanes; i++)
        to[3 * first + i] = sum[i % 3][i / 3];
    }
  });
  check(name, out, 3 * n, [&](int i) {
    const float *self = &in[i / 3 * 4];
    double sum = 0;
    for (int body = 0; body < n; body++) {
      const float *other = &in[4 * body];
      double distance = std::hypot(other[0] - self[0], other[1] - self[1], other[2] - self[2]);
      sum += (other[i % 3] - self[i % 3]) * other[3] / std::pow(distance * distance + softening, 1.5);
    }
    return sum;
  });
}

/// Two rows go together, which hides the latency of the recurrence.
void mandelbrot(const Selection &selection, const char *name) {
  constexpr int limit = 128, rows = 2;
  int n = selection.size(512, 2);
  float step = 2.5f / static_cast<float>(n);
  Array<int> out(n * n);
  time(selection, name, [&, to = &out[0]] {
#pragma omp parallel for schedule(dynamic) firstprivate(to, step)
    for (int y = 0; y < n; y += rows)
      for (int x = 0; x < n; x += lanes) {
        Floats startX = mulAdd(ramp + static_cast<float>(x), step, -2), real[rows] = {}, imaginary[rows] = {};
        Ints counts[rows] = {}, inside[rows] = {-1, -1};
        for (int trip = 0; trip < limit && __builtin_reduce_or(inside[0] | inside[1]); trip++)
          for (int row = 0; row < rows; row++) {
            counts[row] -= inside[row];
            Floats next = mulAdd(real[row], real[row], mulAdd(-imaginary[row], imaginary[row], startX));
            imaginary[row] = mulAdd(2 * real[row], imaginary[row], std::fma(static_cast<float>(y + row), step, -1.25f));
            real[row] = next;
            inside[row] &= mulAdd(next, next, imaginary[row] * imaginary[row]) < 4;
          }
        for (int row = 0; row < rows; row++)
          store(to + (y + row) * n + x, counts[row]);
      }
  });
  check(name, out, n * n, [&](int i) {
    std::complex<float> start(std::fma(i % n, step, -2.f), std::fma(i / n, step, -1.25f)), z;
    int trips = 0;
    for (; trips < limit && std::fma(z.real(), z.real(), z.imag() * z.imag()) < 4; trips++)
      z = {std::fma(z.real(), z.real(), std::fma(-z.imag(), z.imag(), start.real())),
           std::fma(2 * z.real(), z.imag(), start.imag())};
    return trips;
  });
}

} // namespace

int main(int count, char **words) {
  Selection selection{count, words};
  using Benchmark = std::pair<const char *, void (*)(const Selection &, const char *)>;
  for (auto [name, body] :
       {Benchmark("triad", triad), Benchmark("convolution_2d", convolve), Benchmark("matmul_tiled", multiply),
        Benchmark("nbody", attract), Benchmark("mandelbrot", mandelbrot)})
    if (selection.includes(name))
      body(selection, name);
}
