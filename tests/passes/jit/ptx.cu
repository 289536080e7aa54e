// RUN: cucc --fatbin %s -o %t
// RUN: chip-jit %t --device sm_90 --block 256 -o general
// RUN: FileCheck %s --check-prefix=GENERAL --implicit-check-not=ld.global.nc --implicit-check-not=call <general/scale.ptx
// RUN: FileCheck %s --check-prefix=NEW <general/warp.ptx
// RUN: chip-jit %t --device sm_70 -o old; not grep redux old/warp.ptx
// RUN: chip-jit %t --device sm_90 -k scale --block 256 --grid 65536 --value 16,4,8 --aligned --distinct -o hot >log
// RUN: grep 'each work-group runs 8 blocks along x' log
// RUN: FileCheck %s --check-prefix=HOT --implicit-check-not=div.s32 <hot/scale.ptx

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
