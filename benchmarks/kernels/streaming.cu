// Kernels that touch each element once.
#include "Benchmark.h"

__global__ void triad(float *a, const float *b, const float *c, float scalar, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = b[i] + scalar * c[i];
}

BENCHMARK(triad) {
  int n = run.size(1 << 20) - 3;
  auto b = randomValues<float>(n, 0, 1), c = randomValues<float>(n, 0, 2);
  DeviceArray<float> out(n), deviceB(b), deviceC(c);
  run.time([&] { triad<<<blocksFor(n, 256), 256>>>(out, deviceB, deviceC, 3.f, n); });
  checkSample(out, 1e-6, [&](int i) { return b[i] + 3.0 * c[i]; });
}

__global__ void axpy(double *out, const double *x, const double *y, double a, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += size_t{gridDim.x} * blockDim.x)
    out[i] = a * x[i] + y[i];
}

BENCHMARK(grid_stride_axpy) {
  int n = run.size(1 << 20) + 5;
  auto x = randomValues<double>(n, 0, 1), y = randomValues<double>(n, 0, 2);
  DeviceArray<double> out(n), deviceX(x), deviceY(y);
  run.time([&] { axpy<<<blocksFor(n, 256 * 32), 256>>>(out, deviceX, deviceY, 0.5, n); });
  checkSample(out, 1e-14, [&](int i) { return 0.5 * x[i] + y[i]; });
}

__global__ void advance(float4 *next, const float4 *position, const float4 *velocity, float step, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float4 p = position[i], v = velocity[i];
  next[i] = make_float4(p.x + step * v.x, p.y + step * v.y, p.z + step * v.z, p.w * v.w);
}

BENCHMARK(float4_update) {
  int n = run.size(1 << 18);
  auto p = randomValues<float>(4 * n, 0, 1), v = randomValues<float>(4 * n, -1, 1);
  DeviceArray<float> out(4 * n), position(p), velocity(v);
  auto vectors = [](float *values) { return reinterpret_cast<float4 *>(values); };
  run.time([&] { advance<<<blocksFor(n, 128), 128>>>(vectors(out), vectors(position), vectors(velocity), .25f, n); });
  checkSample(out, 1e-6, [&](int i) { return i % 4 == 3 ? p[i] * v[i] : p[i] + .25f * v[i]; });
}

__global__ void luminance(unsigned char *gray, const unsigned char *rgb, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) {
    int pixel = y * width + x;
    gray[pixel] = (77 * rgb[3 * pixel] + 150 * rgb[3 * pixel + 1] + 29 * rgb[3 * pixel + 2]) >> 8;
  }
}

BENCHMARK(rgb_to_gray) {
  int width = run.size(1280, 2) - 10, height = run.size(1024, 2);
  auto rgb = randomValues<unsigned char>(3 * width * height, 0, 256);
  DeviceArray<unsigned char> out(width * height), image(rgb);
  dim3 grid(blocksFor(width, 32), blocksFor(height, 8));
  run.time([&] { luminance<<<grid, dim3(32, 8)>>>(out, image, width, height); });
  checkSample(out, 0, [&](int i) { return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8; });
}
