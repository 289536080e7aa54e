// RUN: hipcc --genco -S -save-temps %s -o - 2> warnings | FileCheck %s
// RUN: spirv-val calls.spv
// RUN: FileCheck %s --check-prefix=WARNING < warnings
#include <hip/hip_runtime.h>

// CHECK: ; kernel prints: {{.*}}, records{{$}}
// CHECK: ; kernel allocates: {{.*}}, heap{{$}}
// CHECK: ; kernel lacking: {{.*}} at {{.*}}calls.hip:[[#@LINE+15]] is not supported
// CHECK: ; kernel indirect:

// CHECK-LABEL: @prints(
// CHECK: call i32 @__chip_printf(
// CHECK: call void @__chip_assert_fail(
extern "C" __global__ void prints(int x) {
  printf("%d\n", x);
  assert(x);
}

extern "C" __global__ void allocates(int **out) { *out = new int; }

// CHECK-NOT: @lacking(
// WARNING: calls.hip:[[#@LINE+1]]: warning: {{.*}}no_such_instruction{{.*}} launches of kernel 'lacking' will fail
extern "C" __global__ void lacking() { asm volatile("no_such_instruction;"); }

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated};

// CHECK-LABEL: @indirect(
// CHECK: switch i64
// CHECK-NOT: call i32 %
// CHECK: call void @__chip_trap()
extern "C" __global__ void indirect(int *out) { *out = operations[threadIdx.x](*out); }
