// FLAGS: -std=c++20 --expt-relaxed-constexpr
// PROFILES: intel level0 emulated limited
// The C++ library and the heap in device code.
#include "check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cuComplex.h>
#include <limits>
#include <numeric>
#include <optional>
#include <tuple>

struct Node {
  int value;
  Node *next;
};

__host__ __device__ std::array<float, 8> compute(int seed) {
  std::array<int, 6> digits{};
  std::iota(digits.begin(), digits.end(), seed);
  for (int &digit : digits)
    digit = digit * digit % 11;
  std::reverse(digits.begin(), digits.end());
  std::optional<std::tuple<int, float>> found;
  if (auto *odd = std::find_if(digits.begin(), digits.end(), [](int digit) { return digit % 2; }); odd != digits.end())
    found = std::make_tuple(*odd, 0.5f);
  auto [first, scale] = found.value_or(std::make_tuple(0, 0.0f));

  Node *list = nullptr;
  for (int digit : digits)
    list = new Node{digit, list};
  int *copy = new int[digits.size()], *end = copy;
  while (Node *node = list) {
    *end++ = node->value;
    list = node->next;
    delete node;
  }
  int number = std::accumulate(copy, end, 0, [](int sum, int digit) { return sum * 11 + digit; });
  delete[] copy;

  cuFloatComplex z = cuCmulf(make_cuFloatComplex(float(seed), 2), cuConjf(make_cuFloatComplex(3, 4)));
  return {float(number),
          float(first) * scale,
          float(*std::max_element(digits.begin(), digits.end()) + std::clamp(seed, 3, 9) + std::min({seed, 7, 20})),
          float(std::pow(seed, 2.0f) + std::sqrt(seed) + std::fmax(seed, 2.5)),
          std::hypot(float(seed), 3.0f) + std::abs(-seed) + std::ldexp(1.0f, seed % 4),
          float(std::isinf(std::numeric_limits<float>::max() * float(seed))),
          cuCabsf(z),
          cuCimagf(cuCdivf(z, make_cuFloatComplex(1, -2)))};
}

__global__ void run(std::array<float, 8> *out) { out[threadIdx.x] = compute(threadIdx.x); }

int main() {
  DeviceArray<std::array<float, 8>> out(40);
  run<<<1, 40>>>(out);
  auto got = out.read();
  for (int seed = 0; seed < 40; seed++)
    for (int i = 0; i < 8; i++)
      CHECK(std::fabs(got[seed][i] - compute(seed)[i]) <= (i < 3 ? 0 : 1e-4f * float(1 + seed)));
}
