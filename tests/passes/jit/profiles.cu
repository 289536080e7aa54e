// A driver gets valid SPIR-V with nothing in it that its device lacks, also under -g.
// RUN: cucc --fatbin -g %s -o %t
// RUN: lower() { rm -rf out; chip-jit %t -o out "$@" >log; for file in out/*; do spirv-val "$file"; spirv-dis "$file"; done >text; }
// RUN: absent() { not grep -E "$1" text; }
// RUN: for device in clvk mali powervr iris-xe arc ponte-vecchio; do
// RUN:   lower --device $device --block 8,8
// RUN:   absent 'DebugInfo|NonSemantic|OpLine|OpVariable .* (CrossWorkgroup|UniformConstant)|OpVariable .* Workgroup %'
// RUN:   cp text $device
// RUN: done
// RUN: FileCheck %s --check-prefix=FULL <ponte-vecchio
// RUN: grep 'Version: 1.2' powervr; grep 'Version: 1.0' mali
// RUN: lower --device clvk
// RUN: absent 'Float64|Float16|Generic|Int64Atomics|OpExtension|Subgroup|Linkage.*llvm|Version: 1.[1-9]'
// RUN: FileCheck %s --check-prefix=LOG <log
// RUN: for pair in fp64:Float64 fp16:Float16 float-atomics:AtomicF generic-address-space:Generic subgroups:Subgroup; do
// RUN:   lower --device ponte-vecchio --block 64 --disable "${pair%:*}"; absent "${pair#*:}"
// RUN: done

// FULL-DAG: OpCapability Float64
// FULL-DAG: OpCapability Float16
// FULL-DAG: OpCapability GenericPointer
// FULL-DAG: OpCapability Int64Atomics
// FULL-DAG: OpAtomicFAddEXT
// FULL-DAG: OpGroupNonUniformShuffle
// FULL-DAG: SubgroupSize 32

// LOG: ok: doubles
// LOG-NEXT: doubles are computed in software
// LOG-NOT: software

__device__ int calls = 3;

__global__ void doubles(double *values, double *total) { atomicAdd(total, exp(values[threadIdx.x]) / calls); }

__global__ void halves(_Float16 *values, float *total) {
  values[threadIdx.x] *= values[0];
  atomicAdd(total, float(values[1]));
}

__global__ void pointers(unsigned long long *global, int which) {
  __shared__ unsigned long long shared[64];
  unsigned long long own[4] = {}, *places[] = {global, shared, own};
  places[which][threadIdx.x % 4] = __shfl_xor_sync(~0u, which, 1);
  __syncthreads();
  atomicAdd(global, shared[which] + own[which]);
}
