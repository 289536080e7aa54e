// PROFILES: intel level0
// The integer, SIMD-in-a-word and conversion intrinsics.
#include "recorded.h"

#define WIDTHS(name, ...) RECORD(u64(name##2(__VA_ARGS__)) << 32 | name##4(__VA_ARGS__))
#define SIGNS(name) WIDTHS(name##s, a, b), WIDTHS(name##u, a, b)
#define ROUNDINGS(name, value)                                                                                         \
  RECORD(name##_rn(value)), RECORD(name##_rz(value)), RECORD(name##_ru(value)), RECORD(name##_rd(value))

__global__ void integers(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  u32 a = in.words[0], b = in.words[1], c = in.words[2], count = in.counts[0];
  int i = int(a), j = int(b), k = int(c);
  u64 x = in.wide[0], y = in.wide[1];
  RECORD(__clz(i)), RECORD(__clzll(x)), RECORD(__ffs(i)), RECORD(__ffsll(x)), RECORD(__popc(a)), RECORD(__popcll(x));
  RECORD(__brev(a)), RECORD(__brevll(x)), RECORD(__byte_perm(a, b, c)), RECORD(__fns(a, count % 32, int(c % 17) - 8));
  RECORD(__funnelshift_l(a, b, count)), RECORD(__funnelshift_lc(a, b, count));
  RECORD(__funnelshift_r(a, b, count)), RECORD(__funnelshift_rc(a, b, count));
  RECORD(__mul24(i, j)), RECORD(__umul24(a, b)), RECORD(__mulhi(i, j)), RECORD(__umulhi(a, b));
  RECORD(__mul64hi(x, y)), RECORD(__umul64hi(x, y)), RECORD(__sad(i, j, c)), RECORD(__usad(a, b, c));
  RECORD(__hadd(i, j)), RECORD(__rhadd(i, j)), RECORD(__uhadd(a, b)), RECORD(__urhadd(a, b));
  RECORD(__dp4a(i, j, k)), RECORD(__dp4a(a, b, c)), RECORD(__dp2a_lo(i, j, k)), RECORD(__dp2a_hi(a, b, c));
  RECORD(min(i, b)), RECORD(max(i, j)), RECORD(ullmin(x, y)), RECORD(abs(i / 2));

  WIDTHS(__vabs, a), WIDTHS(__vabsss, a), WIDTHS(__vneg, a), WIDTHS(__vnegss, a);
  WIDTHS(__vadd, a, b), WIDTHS(__vaddss, a, b), WIDTHS(__vaddus, a, b), WIDTHS(__vhaddu, a, b);
  WIDTHS(__vsub, a, b), WIDTHS(__vsubss, a, b), WIDTHS(__vsubus, a, b);
  SIGNS(__vavg), SIGNS(__vabsdiff), SIGNS(__vsad), SIGNS(__vmax), SIGNS(__vmin);
  WIDTHS(__vcmpeq, a, b), WIDTHS(__vcmpne, a, b), WIDTHS(__vseteq, a, b), WIDTHS(__vsetne, a, b);
  SIGNS(__vcmpge), SIGNS(__vcmpgt), SIGNS(__vcmple), SIGNS(__vcmplt);
  SIGNS(__vsetge), SIGNS(__vsetgt), SIGNS(__vsetle), SIGNS(__vsetlt);
}

__global__ void conversions(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  float f = in.floats[0];
  double d = in.doubles[0];
  ROUNDINGS(__float2int, f), ROUNDINGS(__float2uint, f), ROUNDINGS(__float2ll, f), ROUNDINGS(__float2ull, f);
  ROUNDINGS(__double2int, d), ROUNDINGS(__double2uint, d), ROUNDINGS(__double2ll, d), ROUNDINGS(__double2ull, d);
  ROUNDINGS(__int2float, in.words[0]), ROUNDINGS(__uint2float, in.words[0]), ROUNDINGS(__double2float, d);
  ROUNDINGS(__ll2float, in.wide[0]), ROUNDINGS(__ull2float, in.wide[0]);
  ROUNDINGS(__ll2double, in.wide[0]), ROUNDINGS(__ull2double, in.wide[0]);
  RECORD(__int2double_rn(in.words[0])), RECORD(__uint2double_rn(in.words[0]));
  RECORD(__hiloint2double(__double2loint(d), __double2hiint(d)));
}

template <class Word> __device__ u64 withFlags(Word value, const bool *flags) {
  return u64(u32(value)) << 2 | flags[0] << 1 | flags[1];
}

#define TRIPLES(order, type, a, b, c) RECORD(__vi##order##3_##type(a, b, c)), RECORD(__viadd##order##_##type(a, b, c))
#define EXTREMES(order)                                                                                                \
  TRIPLES(order, s32, i, j, k), TRIPLES(order, u32, a, b, c), TRIPLES(order, s32_relu, i, j, k);                       \
  TRIPLES(order, s16x2, a, b, c), TRIPLES(order, u16x2, a, b, c), TRIPLES(order, s16x2_relu, a, b, c);                 \
  RECORD(__vi##order##_s32_relu(i, j)), RECORD(__vi##order##_s16x2_relu(a, b));                                        \
  RECORD(withFlags(__vib##order##_s32(i, j, flags), flags)),                                                           \
      RECORD(withFlags(__vib##order##_u32(a, b, flags), flags));                                                       \
  RECORD(withFlags(__vib##order##_s16x2(a, b, flags, flags + 1), flags));                                              \
  RECORD(withFlags(__vib##order##_u16x2(a, b, flags, flags + 1), flags))

__global__ void extremes(Recorder out, const Inputs *all) {
  const Inputs &in = all[blockIdx.x * blockDim.x + threadIdx.x];
  u32 a = in.words[0], b = in.words[1], c = in.words[2];
  int i = int(a), j = int(b), k = int(c);
  bool flags[2] = {};
  EXTREMES(min);
  EXTREMES(max);
}

int main(int count, char **arguments) {
  Recording recording(count, arguments,
                      {
#include "recorded/intrinsics.txt"
                      });
  DeviceArray<Inputs> inputs(makeInputs());
  recording.run(integers, inputs.data());
  recording.run(conversions, inputs.data());
  recording.run(extremes, inputs.data());
  return recording.finish();
}
