// Kernels that read a neighbourhood of each element.
#include "Benchmark.h"

__global__ void jacobi(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[y * n + x] = .25f * (in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x] + in[(y + 1) * n + x]);
}

BENCHMARK(stencil_2d) {
  int n = run.size(1024, 2);
  auto in = randomValues<float>(n * n, 0, 1);
  DeviceArray<float> out(n * n), deviceIn(in);
  run.time([&] { jacobi<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, deviceIn, n); });
  checkSample(out, 1e-6, [&](int i) {
    bool edge = i % n == 0 || i % n == n - 1 || i < n || i >= n * (n - 1);
    return edge ? 0 : .25 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  });
}

__global__ void laplace(double *out, const double *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1)
    return;
  for (int z = 1; z < n - 1; z++) {
    int i = (z * n + y) * n + x;
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
  }
}

BENCHMARK(stencil_3d) {
  int n = run.size(128, 3) - 4;
  auto in = randomValues<double>(n * n * n, 0, 1);
  DeviceArray<double> out(in.size()), deviceIn(in);
  run.time([&] { laplace<<<dim3(blocksFor(n, 32), blocksFor(n, 4)), dim3(32, 4)>>>(out, deviceIn, n); });
  checkSample(out, 1e-13, [&](int i) {
    for (int coordinate : {i % n, i / n % n, i / n / n})
      if (coordinate == 0 || coordinate == n - 1)
        return 0.0;
    return in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - 6 * in[i];
  });
}

__global__ void convolve(float *out, const float *in, const float *weights, int n, int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  int padded = n + 2 * radius, taps = 2 * radius + 1;
  float sum = 0;
  for (int dy = 0; dy < taps; dy++)
    for (int dx = 0; dx < taps; dx++)
      sum += weights[dy * taps + dx] * in[(y + dy) * padded + x + dx];
  out[y * n + x] = sum;
}

BENCHMARK(convolution_2d) {
  const int n = run.size(768, 2), radius = 3, taps = 2 * radius + 1, padded = n + 2 * radius;
  auto in = randomValues<float>(padded * padded, 0, 1), weights = randomValues<float>(taps * taps, 0, 1);
  DeviceArray<float> out(n * n), deviceIn(in), deviceWeights(weights);
  run.time([&] { convolve<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, deviceIn, deviceWeights, n, radius); });
  checkSample(out, 1e-5, [&](int i) {
    double sum = 0;
    for (int tap = 0; tap < taps * taps; tap++)
      sum += weights[tap] * in[(i / n + tap / taps) * padded + i % n + tap % taps];
    return sum;
  });
}

constexpr int filterRadius = 8, filterTile = 256;
__constant__ float filter[2 * filterRadius + 1];

__global__ void filterRow(float *out, const float *in, int n) {
  __shared__ float tile[filterTile + 2 * filterRadius];
  int first = blockIdx.x * filterTile;
  for (int i = threadIdx.x; i < filterTile + 2 * filterRadius; i += filterTile) {
    int source = first + i - filterRadius;
    tile[i] = source >= 0 && source < n ? in[source] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int tap = 0; tap <= 2 * filterRadius; tap++)
    sum += filter[tap] * tile[threadIdx.x + tap];
  if (first + static_cast<int>(threadIdx.x) < n)
    out[first + threadIdx.x] = sum;
}

BENCHMARK(convolution_shared) {
  int n = run.size(1 << 20) - 7;
  auto in = randomValues<float>(n, 0, 1), weights = randomValues<float>(2 * filterRadius + 1, 0, 1);
  CHECK_OK(GPU(MemcpyToSymbol)(filter, weights.data(), sizeof filter));
  DeviceArray<float> out(n), deviceIn(in);
  run.time([&] { filterRow<<<blocksFor(n, filterTile), filterTile>>>(out, deviceIn, n); });
  checkSample(out, 1e-5, [&](int i) {
    double sum = 0;
    for (int source = std::max(0, i - filterRadius); source <= std::min(n - 1, i + filterRadius); source++)
      sum += weights[source - i + filterRadius] * in[source];
    return sum;
  });
}
