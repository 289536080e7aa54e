// PROFILES: intel pocl level0
// Half and bfloat16 numbers: arithmetic, comparisons, conversions, math and atomics.
#include "recorded.h"

#include <cmath>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class To, class From> __host__ __device__ To as(From from) {
  To to;
  memcpy((void *)&to, &from, sizeof to);
  return to;
}
__device__ u32 bitsOf(__half value) { return sameNans(as<u16>(value), halfInfinity); }
__device__ u32 bitsOf(__half2 value) { return sameNans(as<u32>(value), halfInfinity); }
__device__ u32 bitsOf(__nv_bfloat16 value) { return sameNans(as<u16>(value), bfloatInfinity); }
__device__ u32 bitsOf(__nv_bfloat162 value) { return sameNans(as<u32>(value), bfloatInfinity); }
#define BITS(...) RECORD(bitsOf(__VA_ARGS__))

template <class T, class Pair> __device__ void common(Recorder &out, const u32 *words) {
  Pair a = as<Pair>(words[0]), b = as<Pair>(words[1]), c = as<Pair>(words[2]);
  T x = a.x, y = b.x;
  BITS(a + b), BITS(a - b), BITS(a * b), BITS(a / b), BITS(-a), BITS(__habs2(a)), BITS(__hfma2(a, b, c));
  BITS(__hadd_sat(x, y)), BITS(__hmul_rn(x, y)), BITS(__hfma_sat(x, y, c.x)), BITS(__hfma_relu(x, y, c.y));
  BITS(__hmin2(a, b)), BITS(__hmax2(a, b)), BITS(__hmax_nan(x, y)), BITS(__hcmadd(a, b, c));
  BITS(__hlt2(a, b)), BITS(__hgeu2(a, b)), BITS(__hisnan2(a)), RECORD(__hne2_mask(a, b)), RECORD(__hisinf(x));
  RECORD((x == y) + 2 * (x != y) + 4 * (x <= y) + 8 * (x > y) + 16 * (a < b) + 32 * (a != b) + 64 * __hequ(x, y));
  BITS(h2ceil(a)), BITS(hfloor(x)), BITS(hrint(x)), BITS(htrunc(x)), BITS(hsqrt(x));
  RECORD(float(x)), RECORD(int(x)), RECORD(static_cast<long long>(x)), RECORD(u16(x)), RECORD(bool(x));
  BITS(__lowhigh2highlow(a)), BITS(__shfl_xor_sync(~0u, a, 5)), BITS(__shfl_down_sync(~0u, x, 3));
  BITS(++x);
}

#define CONVERSIONS(word, x)                                                                                           \
  BITS(__float2##word(in.floats[0])), BITS(__float2##word##_rz(in.floats[0])),                                         \
      BITS(__float2##word##_ru(in.floats[0]));                                                                         \
  BITS(__float2##word##_rd(in.floats[0])), BITS(__double2##word(in.doubles[0]));                                       \
  BITS(__int2##word##_rn(int(in.words[0]) >> in.counts[0] % 32)), BITS(__uint2##word##_ru(in.words[0]));               \
  BITS(__short2##word##_rd(in.words[0])), BITS(__ll2##word##_rn(in.wide[0])), BITS(__ull2##word##_rz(in.wide[0]));     \
  RECORD(__##word##2int_rn(x)), RECORD(__##word##2uint_ru(x)), RECORD(__##word##2short_rd(x)),                         \
      RECORD(__##word##2ull_rz(x))

__global__ void halves(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  common<__half, __half2>(out, in.halves);
  CONVERSIONS(half, __ushort_as_half(u16(in.halves[0])));
}

__global__ void bfloats(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  common<__nv_bfloat16, __nv_bfloat162>(out, in.bfloats);
  CONVERSIONS(bfloat16, __ushort_as_bfloat16(u16(in.bfloats[0])));
}

struct Totals {
  __half single[2];
  __half2 pair;
  __nv_bfloat16 bfloat[2];
  float math[6];
};

__global__ void accumulate(Totals *totals, __half x) {
  atomicAdd(&totals->single[threadIdx.x % 2], __half(1 + int(threadIdx.x % 2)));
  atomicAdd(&totals->pair, __floats2half2_rn(0.5f, -1));
  atomicAdd(&totals->bfloat[1], __float2bfloat16(1));
  __half results[] = {hexp(x), hlog2(x), hsin(x), hcos(x), hrsqrt(x), hrcp(x)};
  if (blockIdx.x == 0 && threadIdx.x < 6)
    totals->math[threadIdx.x] = results[threadIdx.x];
}

void checkAtomicsAndMath() {
  DeviceArray<Totals> totals(1);
  accumulate<<<3, 64>>>(totals, __half(1.5f));
  Totals got = totals.read()[0];
  CHECK(float(got.single[0]) == 96 && float(got.single[1]) == 192);
  CHECK(__low2float(got.pair) == 96 && __high2float(got.pair) == -192);
  CHECK(float(got.bfloat[0]) == 0 && float(got.bfloat[1]) == 192);
  const float wanted[] = {4.4817f, 0.58496f, 0.99749f, 0.070737f, 0.8165f, 0.66667f};
  for (int i = 0; i < 6; i++)
    CHECK(std::fabs(got.math[i] / wanted[i] - 1) < 1e-3f);
}

/// Every finite half widens exactly, and the midpoint after it rounds to the even neighbour.
void checkHostConversions() {
  CHECK(float(__nv_bfloat16(__half(259.0f))) == 260 && float(__half(__nv_bfloat16(-3.0f))) == -3);
  for (u16 bits = 0; bits < 0x7bff; bits++) {
    float value = __half2float(as<__half>(bits)), middle = (value + __half2float(as<__half>(u16(bits + 1)))) / 2;
    CHECK(value == std::ldexp(float(bits % 1024 + (bits < 1024 ? 0 : 1024)), (bits < 1024 ? 1 : bits / 1024) - 25));
    CHECK(as<u16>(__float2half(middle)) == bits + bits % 2 && as<u16>(__float2half_rz(middle)) == bits);
  }
}

int main(int count, char **arguments) {
  Recording recording(count, arguments,
                      {
#include "recorded/half.txt"
                      });
  DeviceArray<Inputs> inputs(makeInputs());
  recording.run(halves, inputs.data());
  recording.run(bfloats, inputs.data());
  checkAtomicsAndMath();
  checkHostConversions();
  return recording.finish();
}
