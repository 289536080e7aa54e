// Small floats, complex numbers and intrinsics. The values are whole, so that each result is exact.
#include "Feature.h"

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace {

constexpr int steps = 16;

/// No lane always has the same one, which a compiler could fold.
__host__ __device__ int valueOf(int index) { return index % 7; }
int summed(int index) { return valueOf(index) * steps; }

template <class Pair> struct PairSum {
  Pair one;
  __device__ int operator()(int index) const {
    Pair step{float(valueOf(index)), 1.f}, sum{0.f, 0.f};
    for (int i = 0; i < steps; i++)
      sum = __hfma2(step, one, sum);
    return __low2float(sum) + __high2float(sum) - steps;
  }
};

struct HalfMath {
  __device__ int operator()(int index) const {
    __half value = valueOf(index) + 1;
    return __half2int_rn(hexp(hlog(hsqrt(value * value))));
  }
};

struct HalfAtomics {
  __half *bins;
  __device__ int operator()(int index) const {
    atomicAdd(&bins[index % 1024], __half(1));
    return 0;
  }
};

struct ComplexTurns {
  cuFloatComplex quarter;
  __device__ int operator()(int index) const {
    cuFloatComplex value = make_cuFloatComplex(valueOf(index), 0), sum = make_cuFloatComplex(0, 0);
    for (int i = 0; i < steps; i++)
      sum = cuCaddf(sum, cuCdivf(cuCmulf(value, quarter), quarter));
    return __float2int_rn(cuCabsf(sum));
  }
};

struct BytesInAWord {
  unsigned zero;
  __device__ int operator()(int index) const {
    unsigned sum = 0;
    for (int i = 0; i < steps; i++)
      sum = __vmaxu4(__vaddus4(sum, valueOf(index) * 0x01010101), zero);
    return __vsadu4(sum, zero) / 4;
  }
};

struct RoundedSum {
  float one;
  __device__ int operator()(int index) const {
    float sum = 0;
    for (int i = 0; i < steps; i++)
      sum = __fadd_rd(sum, __fmul_ru(valueOf(index), one));
    return __float2int_rz(sum);
  }
};

struct ReadOnlyLoads {
  const int *ones;
  __device__ int operator()(int index) const {
    int sum = 0;
    for (int i = 0; i < steps; i++)
      sum += __ldg(&ones[(index + i * 64) % 4096]);
    return sum * valueOf(index);
  }
};

struct Clock {
  __device__ int operator()(int) const {
    long long start = clock64();
    return clock64() >= start;
  }
};

} // namespace

FEATURE(half2_arithmetic) { timeThreads(run, PairSum<__half2>{{1.f, 1.f}}, summed); }
FEATURE(bfloat16_arithmetic) { timeThreads(run, PairSum<__nv_bfloat162>{{1.f, 1.f}}, summed); }
FEATURE(complex) { timeThreads(run, ComplexTurns{make_cuFloatComplex(0, 1)}, summed); }
FEATURE(simd_in_a_word) { timeThreads(run, BytesInAWord{0}, summed); }
FEATURE(rounding_modes) { timeThreads(run, RoundedSum{1}, summed); }
FEATURE(ldg) { timeThreads(run, ReadOnlyLoads{DeviceArray<int>(std::vector<int>(4096, 1))}, summed); }

FEATURE(half_math) {
  timeThreads(run, HalfMath(), [](int index) { return valueOf(index) + 1; });
}

FEATURE(half_atomics) {
  DeviceArray<__half> bins(1024);
  timeThreads(run, HalfAtomics{bins}, [](int) { return 0; });
  CHECK(static_cast<float>(bins.read()[255]) >= 1);
}

FEATURE(clock64) {
  timeThreads(run, Clock(), [](int) { return 1; });
}
