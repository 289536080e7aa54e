// Which loops the scheduler takes for waits, and what it keeps in frames.
// RUN: cucc --fatbin %s -o %t
// RUN: chip-jit %t -d cpu --disable vectorizer --block 64 --dump dump
// RUN: for ir in dump/*/*lowerToBlockMode.ll; do echo $ir; sed -n '/^define/,/^}/p' $ir; done | FileCheck %s

// CHECK-LABEL: /a_retries/
// CHECK-NOT: {{%trips|%frame}}
extern "C" __global__ void a_retries(unsigned *word) {
  unsigned found = *word, expected;
  do {
    expected = found;
    found = atomicCAS(word, expected, expected * 3 + 1);
  } while (found != expected);
}

// CHECK-LABEL: /b_takes_tickets/
// CHECK-NOT: {{%trips|%frame}}
extern "C" __global__ void b_takes_tickets(unsigned *next, unsigned *out, unsigned count) {
  for (unsigned ticket; (ticket = atomicAdd(next, 1)) < count;)
    out[ticket] = threadIdx.x;
}

// CHECK-LABEL: /c_polls_global/
// CHECK: atomicrmw add
// CHECK: %trips
extern "C" __global__ void c_polls_global(volatile unsigned *flags) {
  while (!flags[blockIdx.x]) {
  }
  flags[blockIdx.x + 1] = 1;
}

// The counter needs no atomic instruction, and its address is computed again after the barrier.
// CHECK-LABEL: /d_counts_in_shared/
// CHECK-NOT: {{atomicrmw|addrspace\(3\)|%frame}}
extern "C" __global__ void d_counts_in_shared(unsigned *out) {
  __shared__ unsigned counts[64];
  counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[out[threadIdx.x] % 64], 1);
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}
