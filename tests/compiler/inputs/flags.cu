#include <cstdio>
#ifdef __CUDA_ARCH__
#include "device_only.h"
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

#ifndef VALUE
#define VALUE "unset"
#endif
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

__global__ void show(float x) {
#ifdef __CUDA_ARCH__
  printf("device %s %d %g %.1e\n", VALUE, __CUDA_ARCH__, x * x - ROUNDED_SQUARE, 1e-36f / x);
#endif
  (void)x;
}

int main() {
  int threads = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += omp_get_thread_num() + 1;
#endif
  printf("host %s %s %d\n", VALUE, EXPANDED(LIST), threads);
  show<<<1, 1>>>(4097);
  return cudaDeviceSynchronize();
}
