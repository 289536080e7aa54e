// RUN: cucc --fatbin %s -o %t
// RUN: chip-jit %t --device sm_90 --block 256 -o general
// RUN: FileCheck %s --check-prefix=GENERAL --implicit-check-not=ld.global.nc --implicit-check-not=call <general/scale.ptx
// RUN: FileCheck %s --check-prefix=NEW <general/warp.ptx
// RUN: chip-jit %t --device sm_70 -o old; not grep redux old/warp.ptx
// RUN: chip-jit %t --device sm_90 -k scale --block 256 --grid 65536 --value 16,4,8 --aligned --distinct -o hot >log
// RUN: grep 'each work-group runs 8 blocks along x' log
// RUN: FileCheck %s --check-prefix=HOT --implicit-check-not=div.s32 <hot/scale.ptx
// RUN: for kernel in native copy tally third walk; do FileCheck %s --check-prefix=${kernel^^} <general/$kernel.ptx; done
// RUN: not grep bf16 old/native.ptx
// RUN: grep 'backwards' log
// RUN: chip-jit %t --device sm_90 -k copy --block 256 --cooperative -o all; grep 'minnctapersm 4' all/copy.ptx
// RUN: chip-jit %t --device sm_90 -k shift --block 256 --grid 65536 --distinct >log; not grep backwards log
#include <cuda_bf16.h>

// GENERAL: .reqntid 256, 1, 1
// GENERAL: div.s32
// GENERAL: mul.rn.f32
// HOT-COUNT-8: ld.global.nc.f32
// HOT-COUNT-8: st.global.f32
extern "C" __global__ void scale(float *out, const float *in, int divisor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 3 * in[i / divisor + i];
}

// NEW-DAG: shfl.sync.bfly
// NEW-DAG: redux.sync.add
// NEW-DAG: ex2.approx
extern "C" __global__ void warp(int *out, float *values) {
  out[threadIdx.x] = __reduce_add_sync(~0u, __shfl_xor_sync(~0u, out[threadIdx.x], 1));
  values[threadIdx.x] = expf(values[threadIdx.x]);
}

// RUN: FileCheck %s --check-prefix=TABLE --implicit-check-not=.local <general/table.ptx
// TABLE: ld.param.f32
struct Table {
  float entries[64];
};
extern "C" __global__ void table(Table table, float *out) { out[threadIdx.x] = table.entries[blockIdx.x]; }

// NATIVE-DAG: prmt.b32
// NATIVE-DAG: dp4a.u32.u32
// NATIVE-DAG: cvt.rn.bf16.f32
// NATIVE-DAG: shl.b32
// NATIVE-NOT: selp
extern "C" __global__ void native(unsigned *words, __nv_bfloat16 *narrow) {
  words[0] = __dp4a(__byte_perm(words[1], words[2], words[3]), words[4] << words[5], 0u);
  *narrow = __float2bfloat16(__uint_as_float(words[6]));
}

// COPY: ld.global.v4
// COPY: st.global.v4
extern "C" __global__ void copy(float4 *out, const float4 *in) { out[threadIdx.x] = in[threadIdx.x]; }

// TALLY-NOT: bra
// TALLY: ret
extern "C" __global__ void tally(int *counts, const char *letter) {
  int a = counts[0], b = counts[1], c = counts[2];
  if (*letter == 'a')
    a++;
  else if (*letter == 'b')
    b++;
  else if (*letter == 'c')
    c++;
  counts[3] = a * b * c;
}

// The second load starts before the branch that guards the rare quotients.
// THIRD-COUNT-2: ld.global.f64
// THIRD: bra
// THIRD: div.rn.f64
extern "C" __global__ void third(double *values) {
  double quotient = values[threadIdx.x] / 3;
  values[0] = quotient * values[1000];
}

// WALK-NOT: .local
// WALK: ret
extern "C" __global__ void walk(float *values) {
  float kept[24];
  for (int i = 0; i < 24; i++)
    kept[i] = expf(values[i]) / erff(values[i + 1]);
  for (int i = 0; i < 24; i++)
    values[i] = logf(kept[23 - i]) * tanhf(kept[i]);
}

/// Its blocks race with their neighbours.
extern "C" __global__ void shift(int *values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = values[i + 1];
}

// RUN: FileCheck %s --check-prefix=CROWD <general/crowd.ptx
// CROWD: bar.sync
// CROWD-COUNT-20: xor.b32
extern "C" __global__ void crowd(int *values, int *others) {
  int kept[20];
#pragma unroll
  for (int i = 0; i < 20; i++) {
    kept[i] = values[threadIdx.x + 256 * i];
    others[threadIdx.x + 256 * i] = kept[i] ^ 77;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 20; i++)
    values[kept[i] ^ 77] = kept[i];
}

// RUN: chip-jit %t --device sm_90 -k column --block 128 --grid 64 --value 16,4,4096 -o few
// RUN: FileCheck %s --check-prefix=COLUMN <few/column.ptx
// COLUMN: .minnctapersm 1
// COLUMN-COUNT-32: ld.global
extern "C" __global__ void column(float *out, const float *in, int rows) {
  float sum = 0;
  for (int row = 0; row < rows; row++)
    sum += in[row * 8192 + blockIdx.x * 128 + threadIdx.x];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}
