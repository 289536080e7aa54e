// What the JIT rewrites for a device that lacks it gives the bits that the host computes.
// PROFILES: pocl intel limited level0
#include "check.h"

#include <cmath>
#include <cstdint>
#include <cstring>

constexpr int cases = 4096, results = 20;
using Wide = unsigned __int128;

template <class To, class From> __host__ __device__ To as(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

#if defined(__CUDA_ARCH__) && !defined(__clang__)
// nvcc has these builtins on the host alone, and drops the device code that follows a call of one.
#define __builtin_mul_overflow(a, b, product) (*(product) = uint64_t(a) * uint64_t(b), *(product) != __int128(a) * (b))
#define __builtin_bswap32 __nv_bswap32
#define __builtin_bswap64 __nv_bswap64
#define __builtin_memmove moveBytes
__device__ void moveBytes(unsigned char *to, const unsigned char *from, size_t count) {
  unsigned char copy[16];
  memcpy(copy, from, count);
  memcpy(to, copy, count);
}
#endif

__host__ __device__ static uint64_t fold(Wide value) { return uint64_t(value) + 3 * uint64_t(value >> 64); }

struct Integers {
  __host__ __device__ void operator()(uint64_t *out, uint64_t a, uint64_t b, uint64_t c) const {
    Wide x = Wide(a) << 64 | b, y = (Wide(b) << 64 | c) >> (a % 128) | 1;
    auto signedX = static_cast<__int128>(x);
    int64_t product = 0;
    *out++ = fold(x + y), *out++ = fold(x - y), *out++ = fold(x * y), *out++ = fold(x / y), *out++ = fold(x % y);
    *out++ = fold(x << c % 128), *out++ = fold(x >> c % 128), *out++ = fold(signedX >> c % 128);
    *out++ = fold(signedX / static_cast<__int128>(y >> 1 | 1));
    *out++ = (x < y) + 2 * (signedX < static_cast<__int128>(y));
    *out++ = as<uint64_t>(static_cast<double>(signedX >> 75 << c % 75));
    bool overflows = __builtin_mul_overflow(int64_t(a) >> c % 64, int64_t(b) >> 32, &product);
    *out++ = uint64_t(product) + overflows;
    *out++ = __builtin_bswap64(a) ^ __builtin_bswap32(uint32_t(b));
    *out++ = a << c % 64 | a >> (-c % 64);
    *out++ = (a + b < a ? ~uint64_t(0) : a + b) ^ (b > c ? b - c : 0);
    struct __attribute__((packed)) Fields {
      int64_t first : 19, second : 5, third : 31;
    } fields = {};
    memcpy(&fields, &a, sizeof fields);
    fields.second = fields.first / (fields.third | 1) % 8;
    *out++ = fields.first + fields.second * int64_t(fields.third);
    unsigned char bytes[24];
    for (int i = 0; i < 24; i++)
      bytes[i] = static_cast<unsigned char>(a >> i);
    __builtin_memmove(bytes + b % 8, bytes + c % 8, a % 17);
    memset(bytes + c % 4, int(b), a % 5);
    for (int i = 0; i < 3; i++)
      memcpy(out++, bytes + 8 * i, 8);
  }
};

struct Doubles {
  __host__ __device__ static uint64_t bits(double value) { return value != value ? 1 : as<uint64_t>(value); }
  __host__ __device__ void operator()(uint64_t *out, uint64_t a, uint64_t b, uint64_t c) const {
    double x = as<double>(a), y = as<double>(b), z = as<double>(c);
    for (double value : {x + y, x - z, y * z, x / y, sqrt(x), fma(x, y, z), floor(x), ceil(y), trunc(z), rint(x),
                         round(y), copysign(z, x), double(float(x)), double(int64_t(a)), double(b), double(int(c))})
      *out++ = bits(value);
    *out++ = (x < y) + 2 * (x >= z) + 4 * (y != z) + 8 * (fabs(x) == INFINITY);
    *out++ = fabs(x) < 0x1p63 ? int64_t(x) : 0;
    *out++ = y > -1 && y < 0x1p32 ? unsigned(y) : 0;
  }
};

template <class Compute> __global__ void evaluate(uint64_t *out, const uint64_t *in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  Compute()(out + i * results, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
}

/// Random bits, doubles close enough to cancel, and the edges of both kinds of number.
static std::vector<uint64_t> operands() {
  const uint64_t edges[] = {0,
                            1,
                            ~0ull,
                            1ull << 63,
                            1ull << 52,
                            (1ull << 52) - 1,
                            0x7ffull << 52,
                            (0x7ffull << 52) - 1,
                            0x3feull << 52,
                            0x3ffull << 52,
                            0x4004ull << 48,
                            0xc33ull << 52};
  std::vector<uint64_t> values(3 * cases);
  uint64_t state = 2024;
  auto next = [&] { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; };
  for (uint64_t &value : values) {
    uint64_t kind = next() % 4, exponent = (1000 + next() % 80) << 52;
    value = kind == 0 ? edges[next() % 12] : kind == 1 ? next() : (next() & ~(0x7ffull << 52)) | exponent;
  }
  return values;
}

template <class Compute> static void compareWithHost() {
  std::vector<uint64_t> in = operands();
  DeviceArray<uint64_t> out(cases * results), deviceIn(in);
  evaluate<Compute><<<cases / 64, 64>>>(out, deviceIn);
  std::vector<uint64_t> got = out.read();
  for (int i = 0; i < cases; i++) {
    uint64_t expected[results] = {};
    Compute()(expected, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
    for (int result = 0; result < results; result++) {
      if (got[i * results + result] != expected[result])
        std::printf("result %d of %lx %lx %lx\n", result, in[3 * i], in[3 * i + 1], in[3 * i + 2]);
      CHECK(got[i * results + result] == expected[result]);
    }
  }
}

/// Each pointer's memory is known only at run time.
__global__ void mixMemories(int *global, int first) {
  __shared__ int shared[8];
  int own[2] = {0, 0}, t = threadIdx.x;
  shared[t] = 0;
  int *places[3] = {global + t, shared + t, own + first};
  for (int step = 0; step < 7; step++)
    ++*places[(step + first + t) % 3];
  atomicAdd(places[t % 2], 1000);
  global[t] += 10 * shared[t] + 100 * own[first];
}

struct Totals {
  double sum;
  unsigned long long largest;
  float single;
  unsigned wrapped;
  unsigned short halves[2];
};

struct Large {
  int values[8000];
};

__global__ void accumulate(Totals *totals, Large large) {
  int value = large.values[7999 - threadIdx.x];
  atomicAdd(&totals->sum, double(value));
  atomicAdd(&totals->single, float(value));
  atomicMax(&totals->largest, static_cast<unsigned long long>(value) << 33);
  atomicInc(&totals->wrapped, 9);
  unsigned short *half = &totals->halves[threadIdx.x % 2], seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(half, expected, static_cast<unsigned short>(expected + 1 + threadIdx.x % 2));
  } while (seen != expected);
}

int main() {
  compareWithHost<Integers>();
  compareWithHost<Doubles>();

  DeviceArray<int> counts(8);
  mixMemories<<<1, 8>>>(counts, 1);
  CHECK(counts.read() == std::vector<int>{1232, 10322, 1223, 10232, 1322, 10223, 1232, 10322});

  Large large;
  for (int i = 0; i < 8000; i++)
    large.values[i] = 8000 - i;
  DeviceArray<Totals> totals(1);
  accumulate<<<3, 64>>>(totals, large);
  Totals got = totals.read()[0];
  CHECK(got.sum == 6240 && got.single == 6240 && got.largest == 64ull << 33 && got.wrapped == 2);
  CHECK(got.halves[0] == 96 && got.halves[1] == 192);
}
