// What thread mode adds to a kernel, on devices with and without subgroups.
// RUN: cucc --fatbin %s -o %t
// RUN: for device in iris-xe mali; do
// RUN:   chip-jit %t -d $device --block 128 --dump $device -o $device
// RUN:   for kernel in $device/*.spv; do spirv-val $kernel; done
// RUN:   for ir in $device/*/*lowerToThreadMode.ll; do echo $ir; sed -n '/^define/,/^}/p' $ir; done >$device.ll
// RUN: done
// RUN: FileCheck %s --check-prefixes=CHECK,NATIVE --implicit-check-not=_group_barrier <iris-xe.ll
// RUN: FileCheck %s --check-prefixes=CHECK,EMULATED --implicit-check-not=__chip_subgroup <mali.ll

// CHECK-LABEL: /a_plain/
// CHECK-NOT: {{synchronisation|_group_barrier|subgroup}}
extern "C" __global__ void a_plain(int *out, unsigned count) {
  if (threadIdx.x < count)
    out[threadIdx.x] = atomicAdd(out, 1);
}

// CHECK-LABEL: /b_uniform_barrier/
// CHECK-NOT: synchronisation
// CHECK: call void @__chip_group_barrier
// CHECK-NOT: synchronisation
extern "C" __global__ void b_uniform_barrier(int *out, int trips) {
  if (blockIdx.x >= 3)
    return;
  for (int trip = 0; trip < trips; trip++) {
    out[threadIdx.x] += out[trip];
    __syncthreads();
  }
}

// One barrier, which threads that have returned reach too, serves both.
// CHECK-LABEL: /c_early_exit/
// CHECK: @synchronisation
// CHECK: call void @__chip_group_barrier
// CHECK-NOT: {{_group_barrier|subgroup}}
extern "C" __global__ void c_early_exit(int *out, unsigned count) {
  if (threadIdx.x >= count)
    return;
  out[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x + 128] = out[0];
  __syncthreads();
  out[threadIdx.x] = out[128];
}

// CHECK-LABEL: /d_whole_warps/
// NATIVE-NOT: {{synchronisation|ballot}}
// NATIVE: call i32 @__chip_subgroup_shuffle
// NATIVE-NOT: {{synchronisation|ballot|shuffle}}
// EMULATED: call void @__chip_group_barrier
// EMULATED-NOT: _group_barrier
extern "C" __global__ void d_whole_warps(int *out, unsigned rows) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread / 32 < rows)
    out[thread] = __shfl_xor_sync(~0u, out[thread], 1);
}

// printf's own loops wait for nobody.
// CHECK-LABEL: /e_printing/
// CHECK-NOT: {{synchronisation|_group_barrier|subgroup}}
extern "C" __global__ void e_printing(int count) { printf("%d\n", count); }
