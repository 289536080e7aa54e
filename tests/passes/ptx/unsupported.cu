// RUN: cucc --cuda-device-only -S %s -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=KEPT < %t
// clang-format off

__device__ int waits(int value) {
  // CHECK: unsupported.cu:[[@LINE+1]]: warning: the PTX instruction 'wgmma.fence.sync.aligned' is not supported; launches of kernel 'unknown'
  asm volatile("add.s32 %0, %0, 1; wgmma.fence.sync.aligned;" : "+r"(value));
  return value;
}
extern "C" __global__ void unknown(int *out) { *out = waits(*out); }

// CHECK: unsupported.cu:[[@LINE+1]]: warning: the PTX instruction 'add.wide.s32' is not supported
extern "C" __global__ void modifier(int *out) { asm("add.wide.s32 %0, %0, 1;" : "+r"(*out)); }

// CHECK: warning: the PTX instruction 'bar.red.popc.u32' for a part of a block is not supported
extern "C" __global__ void partial(int *out) { asm volatile("bar.red.popc.u32 %0, 1, 64, 1;" : "=r"(*out)); }

// CHECK: warning: the PTX at '? 1;' is not supported
extern "C" __global__ void malformed(int *out) { asm("mov.b32 %0 ? 1;" : "=r"(*out)); }

// CHECK-NOT: warning
// KEPT: define {{.*}} @unaffected(
// KEPT: store i32 3,
extern "C" __global__ void unaffected(int *out) {
  asm("add.s32 %0, 1, 2;" : "=r"(*out));
  if (*out != 3)
    *out = waits(0);
}
