// RUN: cucc --fatbin -S --keep %s -o - | FileCheck %s --implicit-check-not='addrspace(1)'
// RUN: spirv-val variables.spv

// CHECK: ; kernel use: parameters 0+8, shared 40, bounds 0{{$}}
// CHECK: ; variable table: 0+6
// CHECK: ; variable middle: 8+8
// CHECK: ; variable zeros: 16+4000000
// CHECK: ; initializer 0: 010002000300
// CHECK-NEXT: ; relocation 8 -> 2
__constant__ short table[] = {1, 2, 3};
__device__ short *middle = table + 1;
__device__ int zeros[1000000];

// CHECK-DAG: @__chip_dynamic_shared = external addrspace(3) global [0 x i8], align 32
extern __shared__ int integers[];
extern __shared__ __align__(32) float reals[];

// CHECK-LABEL: @use(
// CHECK: call ptr @__chip_segment()
// CHECK: load i16, {{.*}} !invariant.load
extern "C" __global__ void use(int *out) {
  __shared__ int fixed[10];
  fixed[threadIdx.x] = table[threadIdx.x] + *middle + zeros[blockIdx.x];
  __syncthreads();
  *out = fixed[1] + integers[2] + static_cast<int>(reals[3]);
}
