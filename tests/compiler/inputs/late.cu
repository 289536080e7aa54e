// A library whose static destructor runs after the drivers have shut down.
#include <cstdio>

__global__ void set(int *word) { *word = 1; }

static struct Owner {
  int *word = nullptr;

  ~Owner() {
    set<<<1, 1>>>(word);
    std::printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
    std::printf("free: %s\n", cudaGetErrorName(cudaFree(word)));
  }
} owner;

extern "C" int run() {
  cudaMalloc(&owner.word, sizeof(int));
  set<<<1, 1>>>(owner.word);
  return cudaDeviceSynchronize();
}
