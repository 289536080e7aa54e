// RUN: cucc --cuda-device-only -S %s -o - 2>&1 | FileCheck %s --implicit-check-not=warning --implicit-check-not=nvvm

// CHECK-LABEL: @values(
extern "C" __global__ void values(volatile int *out) {
  // CHECK: store volatile i32 -1,
  *out = __nvvm_mulhi_i(-2, 3);
  // CHECK: store volatile i32 2,
  *out = __nvvm_mulhi_ui(-2, 3);
  // CHECK: store volatile i32 16843266,
  *out = __nvvm_prmt(1, 2, 0x0044);
  // CHECK: store volatile i32 -3,
  *out = __nvvm_f2i_rm(-2.5f);
  // CHECK: store volatile i32 1072693248,
  *out = __nvvm_d2i_hi(1.0);
  // CHECK: store volatile i32 1,
  *out = int(__nvvm_saturate_f(__nvvm_fmax_f(__nvvm_add_rn_f(1, 2), 0)));
}

// CHECK-LABEL: @threads(
extern "C" __global__ void threads(volatile int *out, int *counter) {
  // CHECK: call i32 @__chip_thread_idx(i32 1)
  *out = __nvvm_read_ptx_sreg_tid_y();
  // CHECK: call i32 @__chip_shuffle(i32 255, i32 %{{.*}}, i32 2, i32 32, i32 2)
  *out = __nvvm_shfl_sync_down_i32(255, *out, 2, 31);
  // CHECK: call i32 @__chip_ballot(i32 15, i32 1)
  *out = __nvvm_vote_ballot_sync(15, true);
  // CHECK: call i32 @__chip_reduce(i32 3, i32 7, i32 3)
  *out = __nvvm_redux_sync_umin(7, 3);
  // CHECK: call i32 @__chip_barrier_count(i32 0)
  *out = __nvvm_bar0_and(1);
  // CHECK: call void @__chip_sync_warp(i32 1)
  __nvvm_bar_warp_sync(1);
  // CHECK: call void @__chip_fence(i32 1)
  __nvvm_membar_gl();
  // CHECK: atomicrmw add ptr
  *out = __nvvm_atom_cta_add_gen_i(counter, __nvvm_ldg_i(counter + 1));
  // CHECK: call i32 @__chip_space_of(
  *out = __nvvm_isspacep_shared(counter);
}
