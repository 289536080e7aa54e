// What the programs that generate.py writes are made of.
#pragma once

#include "check.h"

constexpr unsigned inputSize = 8192, outputRows = 8;

#define KERNEL(name) __global__ void name(unsigned *out, const unsigned *in, unsigned *scratch, unsigned n)

#define PROLOGUE(size)                                                                                                 \
  [[maybe_unused]] constexpr unsigned threads = size;                                                                  \
  [[maybe_unused]] __shared__ unsigned shared[threads], lanes[threads], tally, guarded, lock;                          \
  [[maybe_unused]] const unsigned x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, block = blockIdx.x,               \
                                  t = (z * blockDim.y + y) * blockDim.x + x, warp = t / 32, lane = t % 32,             \
                                  g = block * threads + t, total = gridDim.x * threads;                                \
  [[maybe_unused]] unsigned a = g, b = in[g], c = n, d = 1, own[3] = {}, *global = scratch + block * threads

#define CLEAR_SHARED shared[t] = 0
#define CLEAR_TALLY (t ? 0 : tally = 0)
#define CLEAR_LOCK (t ? 0 : guarded = lock = 0)
#define FINISH finish(out + g, total, a, b, c, d)

__device__ inline void finish(unsigned *out, unsigned total, unsigned a, unsigned b, unsigned c, unsigned d) {
  out[0] = a;
  out[total] = b;
  out[2 * total] = c;
  out[3 * total] = d;
}

__device__ inline unsigned quotient(unsigned a, unsigned b) { return b ? a / b : 0; }

__device__ inline void trade(unsigned &a, unsigned &b) {
  unsigned old = a;
  a = b;
  b = old;
}

/// A loop's condition, which keeps `mask` to the lanes that are still inside.
__device__ inline bool narrow(unsigned &mask, bool stays) {
  mask = __ballot_sync(mask, stays);
  return stays;
}

/// What is read from a lane that takes no part is undefined.
__device__ inline unsigned ifPresent(unsigned mask, unsigned lane, unsigned value) {
  return __ballot_sync(mask, 1) >> lane & 1 ? value : 0;
}

__device__ inline unsigned throughMemory(unsigned mask, unsigned *words, unsigned own, unsigned flip, unsigned value) {
  unsigned other = own ^ flip, present = __ballot_sync(mask, 1);
  words[own] = value;
  __syncwarp(mask);
  value = present >> other % 32 & 1 ? words[other] : 0;
  __syncwarp(mask);
  return value;
}

__device__ inline unsigned exchange(unsigned *words, unsigned own, unsigned other, unsigned value) {
  words[own] = value;
  __syncthreads();
  value = words[other];
  __syncthreads();
  return value;
}

__device__ inline void addUnderLock(unsigned &lock, volatile unsigned &sum, unsigned value) {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  sum = sum + value;
  __threadfence_block();
  atomicExch(&lock, 0);
}

struct Case {
  unsigned seed;
  void (*kernel)(unsigned *, const unsigned *, unsigned *, unsigned);
  unsigned blocks;
  dim3 shape;
  unsigned argument;
  /// Of the output that the model gives.
  unsigned digest;
};

/// Returns the program's exit status.
inline int runCases(const std::vector<Case> &cases) {
  std::vector<unsigned> words(inputSize);
  for (unsigned index = 0; index < inputSize; index++)
    words[index] = index * 2654435761u >> index % 29;
  DeviceArray<unsigned> in(words);

  size_t wrong = 0;
  for (const Case &test : cases) {
    unsigned total = test.blocks * test.shape.x * test.shape.y * test.shape.z, digest = 0;
    DeviceArray<unsigned> out(outputRows * total), scratch(total);
    test.kernel<<<test.blocks, test.shape>>>(out, in, scratch, test.argument);
    if (cudaError_t error = cudaGetLastError(); error != cudaSuccess)
      std::printf("seed %u: %s\n", test.seed, cudaGetErrorName(error));
    for (unsigned word : out.read())
      digest = (digest ^ digest >> 15 ^ word) * 16777619 + 1;
    if (digest != test.digest) {
      std::printf("seed %u differs from the model\n", test.seed);
      std::fflush(stdout);
      wrong++;
    }
  }
  std::printf("%zu of %zu kernels agree with the model\n", cases.size() - wrong, cases.size());
  return wrong != 0;
}
