// The API from a compiler that knows no kernels.
#include <cuda_runtime.h>

int main() {
  void *memory = nullptr;
  unsigned value = 0;
  return cudaMalloc(&memory, 4) || cudaMemset(memory, 1, 4) || cudaMemcpy(&value, memory, 4, cudaMemcpyDeviceToHost) ||
         value != 0x01010101;
}
