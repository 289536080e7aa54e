// RUN: cucc --fatbin %s -o %t.fatbin
// RUN: chip-jit %t.fatbin -d cpu --block 64 --dump %t.dump > %t.log
// RUN: FileCheck %s --check-prefix=SHUFFLE --implicit-check-not="call i32 @__chip_read_lane" < %t.dump/exchange/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=COUNT < %t.dump/count/*-lowerToBlockMode.ll
// RUN: FileCheck %s --check-prefix=MATH < %t.dump/exponential/*-lowerToBlockMode.ll
// RUN: grep -A1 earlyExit %t.log | FileCheck %s --check-prefix=EXIT
// RUN: grep -A1 pieces %t.log | FileCheck %s --check-prefix=PIECES
// RUN: grep -A1 bothSides %t.log | FileCheck %s --check-prefix=SIDES
// RUN: grep -A1 polls %t.log | FileCheck %s --check-prefix=POLLS
// RUN: chip-jit %t.fatbin -d cpu --block 1 -k exchange | FileCheck %s --check-prefix=ALONE

// SHUFFLE: shufflevector <16 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2,
// ALONE: not vectorised, so its threads run one at a time: a block has one thread
extern "C" __global__ void exchange(int *values) { values[threadIdx.x] = __shfl_xor_sync(~0u, values[threadIdx.x], 1); }

// Shared memory needs no lock, and the lanes' updates of one global counter become one.
// COUNT-NOT: atomicrmw
// COUNT: llvm.vector.reduce.add
// COUNT-NEXT: atomicrmw add
// COUNT-NOT: atomicrmw
extern "C" __global__ void count(int *total, const int *in) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[in[threadIdx.x]], 1);
  __syncthreads();
  atomicAdd(total, bins[threadIdx.x]);
}

// MATH-NOT: call float
// MATH: call <16 x float> @llvm.fma
// MATH-NOT: call float
extern "C" __global__ void exponential(float *values) { values[threadIdx.x] = expf(values[threadIdx.x]); }

// EXIT: vectorised, 64 threads at a time
extern "C" __global__ void earlyExit(int *values, unsigned n) {
  if (threadIdx.x >= n)
    return;
  int value = values[n - 1 - threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = value;
}

// PIECES: vectorised, 64 threads at a time
extern "C" __global__ void pieces(int *values) {
  __shared__ int ends[2];
  if (threadIdx.x == 0)
    ends[0] = values[0], ends[1] = values[63];
  __syncthreads();
  __shared__ int all[64];
  unsigned address = __cvta_generic_to_shared(all + threadIdx.x);
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(ends[1]) : "memory");
  values[threadIdx.x] = all[threadIdx.x] - ends[0];
}

// SIDES: vectorised with slower waits
extern "C" __global__ void bothSides(int *values) {
  if (values[threadIdx.x] > 0) {
    values[threadIdx.x + 64] = 1;
    __syncthreads();
  } else {
    __syncthreads();
    values[threadIdx.x] = values[64];
  }
}

// POLLS: not vectorised, so its threads run one at a time: it polls shared memory
extern "C" __global__ void polls() {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == 63)
    flag = 1;
  while (!flag) {
  }
}
