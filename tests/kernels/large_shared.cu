// A block can have all the shared memory that the device offers to those who ask.
// PROFILES: intel level0
#include "check.h"

__global__ void mirror(int *out, int words) {
  extern __shared__ int room[];
  for (int i = int(threadIdx.x); i < words; i += int(blockDim.x))
    room[i] = i + int(blockIdx.x);
  __syncthreads();
  for (int i = int(threadIdx.x); i < words; i += int(blockDim.x))
    out[blockIdx.x * words + i] = room[words - 1 - i];
}

int main() {
  constexpr int blocks = 3;
  int most = 0;
  CHECK_OK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  CHECK_OK(cudaFuncSetAttribute(mirror, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  for (int bytes : {most / 3, most}) {
    int words = bytes / 4;
    DeviceArray<int> out(blocks * words);
    mirror<<<blocks, 128, bytes>>>(out, words);
    CHECK_OK(cudaGetLastError());
    std::vector<int> got = out.read();
    for (int i = 0; i < blocks * words; i++)
      CHECK(got[i] == words - 1 - i % words + i / words);
  }
  std::printf("%d bytes\n", most);
}
