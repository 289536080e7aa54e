// PROFILES: intel level0
// The PTX instructions that compute a value from their operands.
#include "recorded.h"

#define TYPE_h u16
#define TYPE_r u32
#define TYPE_l u64
#define TYPE_f float
#define TYPE_d double
#define PTX(to, finish, text, ...)                                                                                     \
  {                                                                                                                    \
    TYPE_##to result;                                                                                                  \
    asm("{ .reg .pred p, q; .reg .b32 t; .reg .b16 lo, hi;" text "; }" : "=" #to(result) : __VA_ARGS__);               \
    RECORD(finish(result));                                                                                            \
  }
#define THREE(from, values) #from(TYPE_##from(values[0])), #from(TYPE_##from(values[1])), #from(TYPE_##from(values[2]))
// In each, %1 to %3 are operands of the named kind, and %4 and %5 are small counts.
#define WITH(to, finish, from, values, text)                                                                           \
  PTX(to, finish, text, THREE(from, in.values), "r"(in.counts[0]), "r"(in.counts[1]))
#define SHORTS(to, text) WITH(to, , h, words, text)
#define WORDS(to, text) WITH(to, , r, words, text)
#define WIDES(to, text) WITH(to, , l, wide, text)
#define FLOATS(to, text) WITH(to, , f, floats, text)
#define DOUBLES(to, text) WITH(to, , d, doubles, text)
#define HALVES(to, text) WITH(to, halves, to, halves, text)
#define BFLOATS(to, text) WITH(to, bfloats, to, bfloats, text)
#define ONE " %0, %1"
#define TWO " %0, %1, %2"
#define ALL " %0, %1, %2, %3"
#define TRUTHS "; selp.b32 t, 2, 0, q; selp.b32 %0, 1, 0, p; or.b32 %0, %0, t"
#define SIGNS(KIND, to, name, bits, rest) KIND(to, name ".u" #bits rest) KIND(to, name ".s" #bits rest)
#define INTEGERS(name, rest)                                                                                           \
  SIGNS(SHORTS, h, name, 16, rest) SIGNS(WORDS, r, name, 32, rest) SIGNS(WIDES, l, name, 64, rest)
#define BITS(name, rest) WORDS(r, name ".b32" rest) WIDES(l, name ".b64" rest)
#define REALS(name, rest) FLOATS(f, name ".f32" rest) DOUBLES(d, name ".f64" rest)
#define ROUNDED(name, rest)                                                                                            \
  REALS(name ".rn", rest) REALS(name ".rz", rest) FLOATS(f, name ".rm.f32" rest) FLOATS(f, name ".rp.ftz.f32" rest)
#define KERNEL(name)                                                                                                   \
  __device__ void name(Recorder &out, const Inputs &in);                                                               \
  __global__ void name##Kernel(Recorder out, const Inputs *all) {                                                      \
    name(out, all[blockIdx.x * blockDim.x + threadIdx.x]);                                                             \
  }                                                                                                                    \
  __device__ void name(Recorder &out, const Inputs &in)

__device__ u32 halves(u32 pair) { return sameNans(pair, halfInfinity); }
__device__ u32 bfloats(u32 pair) { return sameNans(pair, bfloatInfinity); }

__device__ u32 addSettingCarry(u32 a, u32 b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ u32 addWithCarry(u32 a, u32 b) {
  asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

// clang-format off
KERNEL(integers) {
  INTEGERS("add", TWO) INTEGERS("sub", TWO) INTEGERS("min", TWO) INTEGERS("max", TWO) INTEGERS("mul.hi", TWO)
  INTEGERS("mad.lo", ALL) INTEGERS("mad.hi", ALL) INTEGERS("sad", ALL)
  INTEGERS("div", TWO) INTEGERS("rem", TWO)
  WORDS(r, "add.sat.s32" TWO) WORDS(r, "sub.sat.s32" TWO) WORDS(r, "mad.hi.sat.s32" ALL) WORDS(r, "mul.lo.s32" TWO)
  SIGNS(WORDS, l, "mul.wide", 32, TWO) SIGNS(SHORTS, r, "mad.wide", 16, TWO ", %4")
  SIGNS(WORDS, r, "mul24.lo", 32, TWO) SIGNS(WORDS, r, "mul24.hi", 32, TWO) SIGNS(WORDS, r, "mad24.lo", 32, ALL)
  WORDS(r, "abs.s32" ONE) WIDES(l, "abs.s64" ONE) SHORTS(h, "neg.s16" ONE) WIDES(l, "neg.s64" ONE)
  WORDS(r, "dp4a.u32.s32" ALL) WORDS(r, "dp4a.s32.u32" ALL) WORDS(r, "dp2a.lo.s32.s32" ALL) WORDS(r, "dp2a.hi.u32.u32" ALL)
  WORDS(r, "add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, 0")
  WORDS(r, "sub.cc.u32 t, %1, %2; subc.cc.u32 t, t, %3; subc.u32 %0, t, 0")
  WORDS(r, "mad.lo.cc.u32 t, %1, %2, %3; madc.hi.cc.u32 t, %1, %3, t; madc.lo.u32 %0, t, 3, %2")
  WIDES(r, ".reg .u64 w; add.cc.u64 w, %1, %2; addc.cc.u64 w, w, %3; addc.u32 %0, 0, 0")
  u32 low = addSettingCarry(in.words[0], in.words[1]);
  RECORD(u64(addWithCarry(in.words[2], 5)) << 32 | low);
  WORDS(r, "vadd.s32.u32.s32.sat %0, %1.b1, %2") WORDS(r, "vsub.u32.u32.u32.sat %0, %1.h1, %2.h0")
  WORDS(r, "vabsdiff.u32.s32.s32.add" ALL) WORDS(r, "vmin.s32.s32.s32.max" ALL) WORDS(r, "vmax.u32.u32.u32.min" ALL)
  WORDS(r, "vshl.u32.u32.u32.clamp.add %0, %1, %4, %3") WORDS(r, "vshr.s32.s32.u32.wrap %0, %1, %4")
  WORDS(r, "vadd2.s32.s32.s32.sat" ALL) WORDS(r, "vsub2.u32.u32.u32" ALL) WORDS(r, "vavrg2.s32.s32.s32" ALL)
  WORDS(r, "vmin2.s32.s32.s32" ALL) WORDS(r, "vmax2.u32.u32.u32.add" ALL) WORDS(r, "vabsdiff2.u32.u32.u32" ALL)
  WORDS(r, "vadd4.u32.u32.u32.sat" ALL) WORDS(r, "vsub4.s32.s32.s32.sat" ALL) WORDS(r, "vavrg4.u32.u32.u32" ALL)
  WORDS(r, "vmin4.u32.u32.u32" ALL) WORDS(r, "vmax4.s32.s32.s32" ALL) WORDS(r, "vabsdiff4.u32.u32.u32.add" ALL)
}

KERNEL(bits) {
  BITS("and", TWO) BITS("or", TWO) BITS("xor", TWO) BITS("not", ONE) BITS("cnot", ONE) BITS("brev", ONE)
  BITS("shl", ONE ", %4") INTEGERS("shr", ONE ", %4") BITS("bfi", TWO ", %4, %5")
  SIGNS(WORDS, r, "bfe", 32, ONE ", %4, %5") SIGNS(WIDES, l, "bfe", 64, ONE ", %4, %5")
  WORDS(r, "popc.b32" ONE) WIDES(r, "popc.b64" ONE) WORDS(r, "clz.b32" ONE) WIDES(r, "clz.b64" ONE)
  SIGNS(WORDS, r, "bfind", 32, ONE) SIGNS(WIDES, r, "bfind.shiftamt", 64, ONE)
  WORDS(r, ".reg .b32 base; and.b32 base, %4, 31; and.b32 t, %5, 15; sub.s32 t, t, 8; fns.b32 %0, %1, base, t")
  WORDS(r, "bmsk.clamp.b32 %0, %4, %5") WORDS(r, "bmsk.wrap.b32 %0, %4, %5")
  SIGNS(WORDS, r, "szext.clamp", 32, ONE ", %4") SIGNS(WORDS, r, "szext.wrap", 32, ONE ", %4")
  WORDS(r, "lop3.b32" ALL ", 0xe8") WORDS(r, "lop3.b32" ALL ", 0x1b") WORDS(r, "lop3.b32" ALL ", 202")
  WORDS(r, "shf.l.wrap.b32" TWO ", %4") WORDS(r, "shf.r.wrap.b32" TWO ", %4")
  WORDS(r, "shf.l.clamp.b32" TWO ", %4") WORDS(r, "shf.r.clamp.b32" TWO ", %4")
  WORDS(r, "prmt.b32" ALL) WORDS(r, "prmt.b32.f4e" ALL) WORDS(r, "prmt.b32.b4e" ALL) WORDS(r, "prmt.b32.rc8" ALL)
  WORDS(r, "prmt.b32.ecl" ALL) WORDS(r, "prmt.b32.ecr" ALL) WORDS(r, "prmt.b32.rc16" ALL)
  WORDS(l, "mov.b64 %0, {%2, %1}") WIDES(r, "mov.b64 {_, %0}, %1") WORDS(r, "mov.b32 {lo, hi}, %1; mov.b32 %0, {hi, lo}")
  WORDS(r, "setp.lt.s32 p|q, %1, %2" TRUTHS) WORDS(r, "setp.lt.u32 p, %1, %2; setp.hs.u32 q, %1, %3" TRUTHS)
  WIDES(r, "setp.ge.s64 p, %1, %2; setp.ne.xor.b64 p|q, %1, %3, !p" TRUTHS)
  WORDS(r, "setp.eq.b32 p, %1, %2; setp.le.and.s32 q, %1, %3, p; not.pred p, p; or.pred p, p, q" TRUTHS)
  WORDS(r, "set.gt.u32.s32" TWO) WORDS(f, "set.ls.f32.u32" TWO) WORDS(r, "slct.b32.s32" ALL)
  WORDS(r, "mov.b32 t, %1; setp.gt.u32 p, %4, 9; @p add.u32 t, t, 010; @!p sub.u32 t, t, (1 << 4) + 0b11; mov.b32 %0, t")
  WORDS(r, ".reg .u32 r<2>; mov.u32 r0, %4; mov.u32 r1, %1; // sums a run\n"
           "again: { .reg .u32 r1; mov.u32 r1, 7; } mad.lo.u32 r1, r1, 3, r0; sub.u32 r0, r0, 1; /* down to zero */"
           "setp.lt.s32 p, r0, 0; @p bra done; bra.uni again; done: mov.u32 %0, r1")
}

KERNEL(reals) {
  ROUNDED("add", TWO) ROUNDED("sub", TWO) ROUNDED("mul", TWO) ROUNDED("fma", ALL) ROUNDED("div", TWO)
  ROUNDED("rcp", ONE) ROUNDED("sqrt", ONE) REALS("mad.rn", ALL)
  REALS("abs", ONE) REALS("neg", ONE) REALS("min", TWO) REALS("max", TWO) REALS("copysign", TWO)
  FLOATS(f, "add.sat.f32" TWO) FLOATS(f, "fma.rn.ftz.sat.f32" ALL) FLOATS(f, "min.NaN.f32" TWO) FLOATS(f, "abs.ftz.f32" ONE)
  FLOATS(f, "fma.rn.f32 %0, %1, 0f3FC00000, -2.5") DOUBLES(d, "fma.rn.f64 %0, %1, 0d3FF8000000000000, 1e-3")
  FLOATS(r, "testp.finite.f32 p, %1; testp.infinite.f32 q, %1" TRUTHS)
  FLOATS(r, "testp.normal.f32 p, %1; testp.subnormal.f32 q, %1" TRUTHS)
  DOUBLES(r, "testp.number.f64 p, %1; testp.notanumber.f64 q, %2" TRUTHS)
  FLOATS(r, "setp.lt.f32 p, %1, %2; setp.geu.f32 q, %1, %3" TRUTHS) FLOATS(r, "setp.ne.f32 p, %1, %2; setp.equ.ftz.f32 q, %1, %3" TRUTHS)
  DOUBLES(r, "setp.num.f64 p, %1, %2; setp.nan.f64 q, %1, %3" TRUTHS) FLOATS(f, "set.leu.f32.f32" TWO)
  FLOATS(f, "slct.f32.f32" ALL) FLOATS(f, "setp.gt.f32 p, %1, %2; selp.f32" TWO ", p")
  HALVES(h, "add.f16" TWO) HALVES(r, "sub.ftz.f16x2" TWO) HALVES(r, "mul.sat.f16x2" TWO) HALVES(r, "fma.rn.f16x2" ALL)
  HALVES(h, "fma.rn.relu.f16" ALL) HALVES(r, "neg.f16x2" ONE) HALVES(h, "abs.f16" ONE) HALVES(r, "min.f16x2" TWO)
  HALVES(r, "set.lt.f16x2.f16x2" TWO) WITH(r, , r, halves, "setp.gtu.f16x2 p|q, %1, %2" TRUTHS)
  BFLOATS(r, "fma.rn.bf16x2" ALL) BFLOATS(h, "neg.bf16" ONE) BFLOATS(r, "max.NaN.bf16x2" TWO)
}

KERNEL(conversions) {
  WORDS(l, "cvt.s64.s32" ONE) WORDS(l, "cvt.u64.u32" ONE) WORDS(r, "cvt.s32.s8" ONE) WIDES(h, "cvt.u16.u64" ONE)
  WORDS(r, "cvt.sat.u8.s32" ONE) WORDS(r, "cvt.sat.s16.u32" ONE) WIDES(r, "cvt.sat.s32.s64" ONE) WORDS(r, "cvt.sat.u32.s32" ONE)
  WORDS(f, "cvt.rn.f32.s32" ONE) WORDS(f, "cvt.rz.f32.u32" ONE) WIDES(f, "cvt.rm.f32.s64" ONE) WIDES(d, "cvt.rp.f64.u64" ONE)
  WORDS(h, "cvt.rn.f16.s32" ONE) SHORTS(h, "cvt.rz.f16.u16" ONE) WIDES(f, "cvt.rn.f32.u64" ONE)
  FLOATS(r, "cvt.rni.s32.f32" ONE) FLOATS(r, "cvt.rzi.u32.f32" ONE) FLOATS(l, "cvt.rmi.s64.f32" ONE) FLOATS(r, "cvt.rpi.ftz.s32.f32" ONE)
  FLOATS(r, "cvt.rni.sat.u8.f32" ONE) FLOATS(h, "cvt.rzi.s16.f32" ONE) DOUBLES(r, "cvt.rni.s32.f64" ONE) DOUBLES(l, "cvt.rzi.u64.f64" ONE)
  FLOATS(f, "cvt.rni.f32.f32" ONE) DOUBLES(d, "cvt.rmi.f64.f64" ONE) FLOATS(f, "cvt.sat.f32.f32" ONE) FLOATS(d, "cvt.f64.f32" ONE)
  DOUBLES(f, "cvt.rn.f32.f64" ONE) DOUBLES(f, "cvt.rp.f32.f64" ONE) WITH(h, halves, d, doubles, "cvt.rn.f16.f64" ONE)
  WITH(h, halves, f, floats, "cvt.rn.f16.f32" ONE) WITH(h, halves, f, floats, "cvt.rm.f16.f32" ONE)
  WITH(r, halves, f, floats, "cvt.rn.relu.f16x2.f32" TWO) WITH(r, bfloats, f, floats, "cvt.rz.bf16x2.f32" TWO)
  WITH(h, bfloats, f, floats, "cvt.rn.bf16.f32" ONE) WITH(f, , h, halves, "cvt.f32.f16" ONE) WITH(r, , h, halves, "cvt.rpi.s32.f16" ONE)
  FLOATS(f, "cvt.rna.tf32.f32 t, %1; mov.b32 %0, t") WORDS(r, "cvt.pack.sat.s16.s32" TWO) WORDS(r, "cvt.pack.sat.u8.s32.b32" ALL)
}

KERNEL(pairs) {
  WORDS(r, "add.u16x2" TWO) WORDS(r, "min.s16x2" TWO) WORDS(r, "max.u16x2" TWO) WORDS(r, "max.relu.s16x2" TWO) WORDS(r, "min.relu.s32" TWO)
  BFLOATS(r, "add.rn.bf16x2" TWO) BFLOATS(h, "mul.rn.bf16" TWO)
}
// clang-format on

// The approximations promise only an error bound, here on operands between 0.5 and 2.5.
#define APPROXIMATION(to, text, exact, tolerance)                                                                      \
  {                                                                                                                    \
    TYPE_##to result;                                                                                                  \
    asm("{ .reg .b16 h;" text "; }" : "=" #to(result) : #to(TYPE_##to(x)), #to(TYPE_##to(y)));                         \
    if (!(fabsf(float(result) - (exact)) < (tolerance)))                                                               \
      atomicMax(failedLine, __LINE__);                                                                                 \
  }
__global__ void approximations(int *failedLine) {
  float x = 0.5f + float(threadIdx.x) / 32, y = 3 - x;
  APPROXIMATION(f, "rcp.approx.ftz.f32" ONE, 1 / x, 1e-6f)
  APPROXIMATION(f, "div.approx.f32" TWO, x / y, 2e-6f)
  APPROXIMATION(f, "div.full.f32" TWO, x / y, 2e-6f)
  APPROXIMATION(f, "sqrt.approx.f32" ONE, sqrtf(x), 1e-6f)
  APPROXIMATION(f, "rsqrt.approx.f32" ONE, 1 / sqrtf(x), 1e-6f)
  APPROXIMATION(d, "rsqrt.approx.f64" ONE, 1 / sqrtf(x), 1e-6f)
  APPROXIMATION(f, "sin.approx.f32" ONE, sinf(x), 2e-6f)
  APPROXIMATION(f, "cos.approx.f32" ONE, cosf(x), 2e-6f)
  APPROXIMATION(f, "lg2.approx.f32" ONE, log2f(x), 2e-6f)
  APPROXIMATION(f, "ex2.approx.ftz.f32" ONE, exp2f(x), 2e-6f)
  APPROXIMATION(f, "tanh.approx.f32" ONE, tanhf(x), 1e-3f)
  APPROXIMATION(f, "cvt.rn.f16.f32 h, %1; ex2.approx.f16 h, h; cvt.f32.f16 %0, h", exp2f(x), 1e-2f)
  APPROXIMATION(f, "cvt.rn.f16.f32 h, %1; tanh.approx.f16 h, h; cvt.f32.f16 %0, h", tanhf(x), 2e-3f)
}

int main(int count, char **arguments) {
  Recording recording(count, arguments,
                      {
#include "recorded/ptx_values.txt"
                      });
  DeviceArray<Inputs> inputs(makeInputs());
  for (auto kernel : {integersKernel, bitsKernel, realsKernel, conversionsKernel, pairsKernel})
    recording.run(kernel, inputs.data());
  DeviceArray<int> failedLine(1);
  approximations<<<1, 64>>>(failedLine);
  CHECK_CODE(failedLine.read()[0], 0);
  return recording.finish();
}
