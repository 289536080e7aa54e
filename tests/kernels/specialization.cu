// A hot kernel's variants compute what its first launch did, whatever changes afterwards.
// PROFILES: intel threads level0
#include "check.h"

#include <chrono>
#include <cmath>
#include <cstring>
#include <random>
#include <thread>

constexpr int threads = 64, blocks = 16387, count = threads * blocks - 5;

__constant__ float weights[3];

__global__ void smooth(float *out, const float *in, int n, int stride, float divisor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int tap = 0; tap < 3; tap++)
    if (i + tap * stride < n)
      sum += weights[tap] * in[i + tap * stride];
  out[i] = sum > 1 ? sum / divisor : sqrtf(sum);
}

/// One shared array is the same in every block, and the other is not.
__global__ void rotate(float *out, const float *in, int n, int stride, float divisor) {
  __shared__ float common[threads], own[threads];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  common[t] = in[t] / divisor;
  own[t] = i < n ? in[i] : 0;
  __syncthreads();
  float value = own[(t + stride) % threads] + common[threads - 1 - t];
  value += __shfl_xor_sync(0xffffffff, value, 1);
  if (i < n)
    out[i] = value;
}

__global__ void carry(int *out, const int *in, const int *end, int n) {
  if (threadIdx.x == 0 && blockIdx.x == 0)
    for (int i = 0; i < n; i++)
      out[i] = in[i] + end[-1] + 1;
}

__global__ void divide(double *out, const double *in, double divisor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] / divisor;
}

/// Launches until the kernel is hot, and then gives the background compilation time.
template <class Launch, class Check> void heat(Launch launch, Check check) {
  for (int round = 0; round < 12; round++) {
    launch();
    check();
    std::this_thread::sleep_for(std::chrono::milliseconds(round < 6 ? 0 : 60));
  }
}

static void checkVariants(void (*kernel)(float *, const float *, int, int, float)) {
  std::vector<float> values(count + 1);
  for (int i = 0; i <= count; i++)
    values[i] = static_cast<float>(i * 7919u % 1000) / 999;
  DeviceArray<float> in(values), out(count + 1);
  struct Case {
    int blocks, offset, n, stride;
    float divisor;
  };
  auto run = [&](const Case &with) {
    CHECK_OK(GPU(Memset)(out, 0, (count + 1) * sizeof(float)));
    kernel<<<with.blocks, threads>>>(out + with.offset, in + with.offset, with.n, with.stride, with.divisor);
    return out.read();
  };
  const Case usual{blocks, 0, count, 3, 3};
  const Case others[] = {{blocks - 1, 0, count, 3, 3}, {blocks, 1, count, 3, 3}, {blocks, 0, count - 70, 3, 3}};
  std::vector<float> first = run(usual), latest;
  heat([&] { latest = run(usual); }, [&] { CHECK(latest == first); });
  // Each breaks one assumption, and the results away from the end show whether that was noticed.
  for (const Case &other : others) {
    latest = run(other);
    int written = std::min(other.n, other.blocks * threads) + other.offset;
    CHECK(latest[written - 1] != 0 && (written > count || latest[written] == 0));
    CHECK(other.offset || std::equal(first.begin(), first.begin() + (count - 200), latest.begin()));
  }
  CHECK(run({blocks, 0, count, 2, 3}) != first);
  CHECK(run({blocks, 0, count, 3, 5}) != first);
  CHECK(run(usual) == first);
}

static void checkAliasing() {
  DeviceArray<int> a(64), b(64), c(64);
  heat([&] { carry<<<blocks, threads>>>(b, a, c + 64, 16); }, [&] { CHECK(b.read()[15] == 1); });
  carry<<<blocks, threads>>>(a + 4, a, c + 64, 16);
  CHECK(a.read()[19] == 4);
  // The pointer past the end of `c` reaches what the kernel writes.
  DeviceArray<int> zeros(64);
  carry<<<blocks, threads>>>(c + 60, zeros, c + 64, 4);
  carry<<<blocks, threads>>>(b + 48, zeros, b + 52, 16);
  CHECK(c.read()[63] == 1 && b.read()[51] == 1 && b.read()[63] == 2);
}

/// A divisor that has become a constant rounds as before, also where the quotient is nearly halfway or out of range.
static void checkDivision(double divisor) {
  std::vector<double> values{0.0, -0.0, INFINITY, -INFINITY, 5e-324, 1.7e308}, wanted;
  for (std::mt19937_64 random(1); values.size() < threads * blocks;) {
    long double halfway = static_cast<long double>(random() >> 10 | 1 | 1ull << 53);
    double scaled = std::ldexp(static_cast<double>(halfway * divisor), static_cast<int>(random() % 2100) - 1130);
    values.push_back(random() % 2 ? scaled : -scaled);
  }
  for (double value : values)
    wanted.push_back(value / divisor);
  DeviceArray<double> in(values), out(values.size());
  heat([&] { divide<<<blocks, threads>>>(out, in, divisor); },
       [&] { CHECK(std::memcmp(out.read().data(), wanted.data(), wanted.size() * sizeof(double)) == 0); });
}

int main() {
  const float taps[] = {.7f, .9f, .3f};
  CHECK_OK(GPU(MemcpyToSymbol)(weights, taps, sizeof taps));
  checkVariants(smooth);
  checkVariants(rotate);
  checkAliasing();
  checkDivision(-0.3);
  checkDivision(0x1.fffffffffffffp0);
}
