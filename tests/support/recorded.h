// Checks what kernels compute, bit for bit, against what an NVIDIA GPU computed from the same seeded inputs.
// Built with nvcc and given --record, a program prints its file in tests/kernels/recorded. --dump prints every value.
#pragma once

#include "check.h"

#include <cstring>
#include <string>

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

class Random {
public:
  u64 next() {
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return state ^ state >> 29;
  }
  u32 below(u32 limit) { return static_cast<u32>(next() >> 20) % limit; }
  template <class T> T oneOf(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }

  u64 integer() {
    auto word = [&]() -> u64 {
      return below(2) ? u32(next()) : oneOf({0u, 1u, ~0u, ~0u, 0x7fffffffu, 0x80000000u, 0x7fff8000u, 0x80ff7f01u});
    };
    u64 high = word();
    return (high << 32 | word()) >> (below(4) ? 0 : below(64));
  }

  /// The bits of a number: often special, near a power of two that matters, or with few digits so that ties occur.
  u64 real(int exponentBits, int fractionBits) {
    u64 top = (1ull << exponentBits) - 1, all = (1ull << fractionBits) - 1;
    u64 exponent =
        below(4) ? top / 2 - 4 + below(16) : oneOf<u64>({0, 1, top - 1, top, next(), top / 2 + 31, top / 2 + 63});
    u64 digits = next();
    u64 fraction = oneOf<u64>({0, all, digits, digits, digits << below(fractionBits)});
    return (u64(below(2)) << exponentBits | (exponent & top)) << fractionBits | (fraction & all);
  }

private:
  u64 state = 1;
};

/// One thread's operands.
struct Inputs {
  u64 wide[3];
  double doubles[3];
  u32 words[3], counts[2], halves[3], bfloats[3];
  float floats[3];
};

constexpr int sampleCount = 1024, maxCases = 128;

inline std::vector<Inputs> makeInputs() {
  Random random;
  std::vector<Inputs> all(sampleCount);
  for (Inputs &in : all) {
    for (int i = 0; i < 3; i++) {
      in.wide[i] = random.integer();
      in.words[i] = u32(random.integer());
      in.counts[i % 2] = random.below(8) ? random.below(40) : random.below(256);
      u64 single = random.real(8, 23), wide = random.real(11, 52);
      std::memcpy(&in.floats[i], &single, sizeof(float));
      std::memcpy(&in.doubles[i], &wide, sizeof wide);
      for (int half = 0; half < 2; half++) {
        in.halves[i] = in.halves[i] << 16 | u32(random.real(5, 10));
        in.bfloats[i] = in.bfloats[i] << 16 | u32(random.real(8, 7));
      }
    }
  }
  return all;
}

/// Takes each thread's result for one case after another. All NaNs count as the same.
struct Recorder {
  u64 *values;
  int *lines;
  int count;

  __device__ void addBits(int line, u64 bits) {
    values[count * sampleCount + blockIdx.x * blockDim.x + threadIdx.x] = bits;
    lines[count++] = line;
  }
  template <class T> __device__ void add(int line, T value) { addBits(line, u64(value)); }
  __device__ void add(int line, float value) { addBits(line, isnan(value) ? ~0u : __float_as_uint(value)); }
  __device__ void add(int line, double value) { addBits(line, isnan(value) ? -1 : __double_as_longlong(value)); }
};
#define RECORD(...) out.add(__LINE__, __VA_ARGS__)

/// The same for a pair of 16-bit numbers with the given infinity.
__device__ inline u32 sameNans(u32 pair, u32 infinity) {
  return pair | ((pair & 0x7fff) > infinity ? 0xffff : 0) | ((pair >> 16 & 0x7fff) > infinity ? 0xffff0000 : 0);
}
constexpr u32 halfInfinity = 0x7c00, bfloatInfinity = 0x7f80;

class Recording {
public:
  Recording(int argumentCount, char **arguments, std::vector<u32> digests)
      : mode(argumentCount > 1 ? arguments[1] : ""), wanted(std::move(digests)) {}

  /// `kernel` takes a Recorder, then `arguments`.
  template <class Kernel, class... Arguments> void run(Kernel kernel, Arguments... arguments) {
    DeviceArray<u64> values(maxCases * sampleCount);
    DeviceArray<int> lines(maxCases);
    kernel<<<sampleCount / 64, 64>>>(Recorder{values, lines, 0}, arguments...);
    std::vector<u64> results = values.read();
    std::vector<int> places = lines.read();
    CHECK(places.front() && !places.back());
    for (int i = 0; places[i]; i++)
      take(places[i], &results[i * sampleCount]);
  }

  int finish() const {
    if (mode.empty())
      CHECK(taken == wanted.size() && failures == 0);
    return 0;
  }

private:
  void take(int line, const u64 *values) {
    u64 hash = 0;
    for (int i = 0; i < sampleCount; i++) {
      hash = (hash ^ hash >> 32 ^ values[i]) * 0x9e3779b97f4a7c15ull + 1;
      if (mode == "--dump")
        std::printf("%llx%c", values[i], i + 1 < sampleCount ? ' ' : '\n');
    }
    u32 digest = u32(hash >> 32);
    if (mode == "--record")
      std::printf("0x%08x,%c", digest, taken % 8 < 7 ? ' ' : '\n');
    if (mode.empty() && (taken >= wanted.size() || wanted[taken] != digest)) {
      std::printf("case %zu, at line %d, differs from the GPU's\n", taken, line);
      failures++;
    }
    taken++;
  }

  std::string mode;
  std::vector<u32> wanted;
  size_t taken = 0, failures = 0;
};
