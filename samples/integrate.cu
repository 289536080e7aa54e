// Integrates a lambda with a grid-stride loop, and prints from the device.
#include <cmath>
#include <cstdio>

__device__ float area;

template <class Function> __global__ void integrate(Function function, float from, float to, int steps) {
  float width = (to - from) / static_cast<float>(steps), sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < steps; i += gridDim.x * blockDim.x)
    sum += function(from + (static_cast<float>(i) + 0.5f) * width) * width;
  atomicAdd(&area, sum);
}

__global__ void report() { printf("The device found an area of %.4f\n", area); }

int main() {
  integrate<<<4, 64>>>([] __device__(float x) { return sinf(x); }, 0.f, 3.14159265f, 100000);
  report<<<1, 1>>>();
  float result = 0;
  bool passed = cudaMemcpyFromSymbol(&result, area, sizeof result) == cudaSuccess && std::fabs(result - 2) < 1e-3f;
  std::puts(passed ? "PASSED" : "FAILED");
  return !passed;
}
