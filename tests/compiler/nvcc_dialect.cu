// Source that nvcc takes, some of it with a warning, and Clang by itself does not.
// FLAGS: -w
#ifndef __clang_analyzer__ // clang-tidy lacks our plugin.
#include "check.h"

#include <cuda/barrier>

// clang-format off
struct Counter {
  __device__ int declaredForDevice();
  int declaredPlainly();
  friend int peek(const Counter &);

private:
  int value = 5;
};
int Counter::declaredForDevice() { return value; }
__device__ int Counter::declaredPlainly() { return value + 1; }
__device__ int peek(const Counter &counter) { return counter.value + 2; }

int onBothSides(int);
__host__ __device__ int onBothSides(int x) { return x + 1; }
template <class T> __device__ int width(T) { return 0; }
template <> int width(short) { return 2; }
template <class T> __host__ __device__ int sign(T) { return 0; }
template <> __device__ int sign(int) { return -1; }

template <class T> struct Scaler {
  template <int factor> static __device__ T scale(T x) { return factor * x; }
};
template <class T> __device__ T triple(T x) { return Scaler<T>::scale<3>(x); }

int hostOnly() { return 7; }
__host__ __device__ int neverInAKernel() { return hostOnly(); }

__global__ void qualifiers(int *out) {
  Counter counter;
  *out++ = counter.declaredForDevice();
  *out++ = counter.declaredPlainly();
  *out++ = peek(counter);
  *out++ = onBothSides(7);
  *out++ = width(short{});
  *out++ = triple(sign(0));
}

template <class T> struct Cleared {
  __device__ Cleared() : value(0) {}
  T value;
};
template <class T> __device__ void store(T &cleared, int value) { cleared.value = value; }

template <class T> __global__ void sharedObjects(int *out) {
  __shared__ Cleared<T> one, many[3];
  __shared__ Cleared<int> ofKnownType[2];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __device__ __shared__ int plain;
  extern __shared__ int sized[2];
  __shared__ extern int scalar;
  __shared__ alignas(64) int aligned[1];
  if (threadIdx.x == 0) {
    init(&barrier, blockDim.x);
    store(one, 1), store(many[2], 2), store(ofKnownType[1], 4);
    plain = 8, sized[0] = 16, scalar = 32, aligned[0] = 64;
  }
  __syncthreads();
  barrier.arrive_and_wait();
  out[threadIdx.x] = one.value + many[2].value + ofKnownType[1].value + plain + sized[0] + scalar + aligned[0] +
                     __cvta_generic_to_shared(aligned) % 64;
}

#define READ(name, value) asm("mov.u32 %0, %" #name ";" : "=r"(value))

__global__ void spellings(int *out) {
  int lane, row;
  READ(laneid, lane);
  asm volatile("mov.u32 %0, %tid.y;\n\t" "add.u32 %0, %0, 0;" : "=r"(row));
#pragma unroll
  int sum = 0;
#pragma unroll 2
#pragma unroll
  for (int i = 0; i < 3; i++)
#pragma unroll(-1)
    for (int j = 0; j < 2; j++)
      sum += lane + row;
  out[lane] = sum;
}

template <class T> constexpr int twiceSize = 2 * sizeof(T);

int main() {
  DeviceArray<int> out(6);
  qualifiers<< <1, 1>> >(out.data());
  CHECK((out.read() == std::vector{5, 6, 7, 8, 2, -3}));
  CHECK(onBothSides(1) == 2 && neverInAKernel() == 7);

  sharedObjects<long> << <1, 6, twiceSize<int> >> >(out.data());
  CHECK(out.read() == std::vector(6, 127));

  spellings<<<{1, 1}, {2, 2}>>>(out.data());
  CHECK(out.read()[1] == 6 && out.read()[3] == 24);
}
// clang-format on
#endif
