// A kernel that a device cannot run is refused by name and cause, and the others are untouched.
// RUN: cucc --fatbin %s -o %t
// RUN: not chip-jit %t --device powervr | FileCheck %s
// RUN: chip-jit %t --device powervr --kernel plain
// RUN: not chip-jit %t --device powervr --kernel missing 2>&1 | grep 'no kernel named like missing'
// RUN: not chip-jit %t --device toaster 2>&1 | grep ponte-vecchio
// RUN: head -c 200 %t >short; not chip-jit short --device arc 2>&1 | grep 'cut short'

// CHECK-DAG: unsupported: large(int*): it needs 40000 bytes of shared memory, and the device has 16384
__global__ void large(int *out) {
  __shared__ int values[10000];
  values[out[0]] = 1;
  __syncthreads();
  out[1] = values[out[2]];
}

// CHECK-DAG: ok: plain(int*)
__global__ void plain(int *out) { *out = 1; }
