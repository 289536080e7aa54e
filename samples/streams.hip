// Overlaps copies and kernels on two streams, and times the whole with events.
#include <hip/hip_runtime.h>

#include <cstdio>

__constant__ int factor;

__global__ void scale(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }

int main() {
  const int half = 1 << 16, three = 3;
  int *host, *device;
  if (hipHostMalloc(&host, 2 * half * sizeof(int)) || hipMalloc(&device, 2 * half * sizeof(int)))
    return 1;
  for (int i = 0; i < 2 * half; i++)
    host[i] = i;
  hipMemcpyToSymbol(HIP_SYMBOL(factor), &three, sizeof three);

  hipStream_t streams[2];
  hipEvent_t start, stop;
  hipEventCreate(&start);
  hipEventCreate(&stop);
  hipEventRecord(start);
  for (int part = 0; part < 2; part++) {
    int first = part * half;
    hipStreamCreate(&streams[part]);
    hipMemcpyAsync(device + first, host + first, half * sizeof(int), hipMemcpyHostToDevice, streams[part]);
    scale<<<half / 128, 128, 0, streams[part]>>>(device + first);
    hipMemcpyAsync(host + first, device + first, half * sizeof(int), hipMemcpyDeviceToHost, streams[part]);
  }
  // The null stream waits for both.
  hipEventRecord(stop);
  hipEventSynchronize(stop);
  float milliseconds = 0;
  hipEventElapsedTime(&milliseconds, start, stop);

  bool passed = hipGetLastError() == hipSuccess;
  for (int i = 0; i < 2 * half; i++)
    passed &= host[i] == 3 * i;
  std::printf("Two streams took %.2f ms: %s\n", milliseconds, passed ? "PASSED" : "FAILED");
  return !passed;
}
