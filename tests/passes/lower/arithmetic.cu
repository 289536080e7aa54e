// RUN: cucc --fatbin -S %s -o - | FileCheck %s --check-prefixes=CHECK,PRECISE
// RUN: cucc --fatbin -S --use_fast_math --fmad=false %s -o - | FileCheck %s --check-prefixes=CHECK,FAST

// CHECK-LABEL: @fused(
// PRECISE: call float @llvm.fma.f32
// FAST-NOT: @llvm.fma
extern "C" __global__ void fused(float *x) { x[0] = x[1] * x[2] - x[3]; }

// CHECK-LABEL: @rounded(
// CHECK-NOT: {{@llvm.fma|afn}}
extern "C" __global__ void rounded(float *x) { x[0] = __fsqrt_rn(__fdiv_rn(__fmul_rn(x[1], x[2]) + x[3], x[4])); }

// CHECK-LABEL: @functions(
// PRECISE: call float @__chip_sinf(
// PRECISE: fdiv float
// FAST: @__chip_fast_sinf(
// FAST: fdiv afn float
extern "C" __global__ void functions(float *x) { x[0] = std::sin(x[1]) / x[2]; }

// A shift whose amount is known to be in range costs nothing more.
// CHECK-LABEL: @shifts(
// CHECK-NOT: select
// CHECK: ret void
extern "C" __global__ void shifts(unsigned *x) { x[0] = x[1] << (x[2] % 32); }

// FAST: "denormal-fp-math-f32"="preserve-sign,preserve-sign"
