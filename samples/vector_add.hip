// Adds two vectors, and checks the sum.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

static void require(hipError_t error) {
  if (error == hipSuccess)
    return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(error));
  std::exit(1);
}

__global__ void add(float *sum, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000000;
  std::vector<float> values(n);
  for (int i = 0; i < n; i++)
    values[i] = static_cast<float>(i);

  float *in, *out;
  require(hipMalloc(&in, n * sizeof(float)));
  require(hipMalloc(&out, n * sizeof(float)));
  require(hipMemcpy(in, values.data(), n * sizeof(float), hipMemcpyHostToDevice));
  add<<<(n + 255) / 256, 256>>>(out, in, in, n);
  require(hipGetLastError());
  require(hipMemcpy(values.data(), out, n * sizeof(float), hipMemcpyDeviceToHost));
  require(hipFree(in));
  require(hipFree(out));

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += values[i] != static_cast<float>(2 * i);
  hipDeviceProp_t device;
  require(hipGetDeviceProperties(&device, 0));
  std::printf("Added %d numbers on %s: %s\n", n, device.name, wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
