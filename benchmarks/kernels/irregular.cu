// Divergent loops and index arithmetic.
#include "Benchmark.h"

__host__ __device__ static int escapeTime(int x, int y, float step, int limit) {
  float startX = fmaf(static_cast<float>(x), step, -2.f), startY = fmaf(static_cast<float>(y), step, -1.25f);
  float real = 0, imaginary = 0;
  int count = 0;
  for (; count < limit && fmaf(real, real, imaginary * imaginary) < 4; count++) {
    float next = fmaf(real, real, fmaf(-imaginary, imaginary, startX));
    imaginary = fmaf(2 * real, imaginary, startY);
    real = next;
  }
  return count;
}

__global__ void mandelbrot(int *out, int n, float step, int limit) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * n + x] = escapeTime(x, y, step, limit);
}

BENCHMARK(mandelbrot) {
  const int n = run.size(512, 2), limit = 128;
  float step = 2.5f / static_cast<float>(n);
  DeviceArray<int> out(n * n);
  run.time([&] { mandelbrot<<<dim3(n / 8, n / 8), dim3(8, 8)>>>(out, n, step, limit); });
  checkSample(out, 0, [&](int i) { return escapeTime(i % n, i / n, step, limit); });
}

__global__ void search(int *positions, const int *keys, const int *sorted, int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int low = 0, high = length;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < keys[i])
      low = middle + 1;
    else
      high = middle;
  }
  positions[i] = low;
}

BENCHMARK(binary_search) {
  const int n = run.size(1 << 17), length = 5000;
  auto keys = randomValues<int>(n, 0, 1e6), sorted = randomValues<int>(length, 0, 1e6);
  std::sort(sorted.begin(), sorted.end());
  DeviceArray<int> out(n), deviceKeys(keys), deviceSorted(sorted);
  run.time([&] { search<<<blocksFor(n, 256), 256>>>(out, deviceKeys, deviceSorted, n, length); });
  checkSample(out, 0, [&](int i) { return std::lower_bound(sorted.begin(), sorted.end(), keys[i]) - sorted.begin(); });
}

struct Pooling {
  int planes, height, width, window;
};

__host__ __device__ static float pooled(const float *in, Pooling shape, int i) {
  int columns = shape.width / shape.window, rows = shape.height / shape.window;
  int x = i % columns * shape.window, y = i / columns % rows * shape.window, plane = i / columns / rows;
  float top = -INFINITY;
  for (int dy = 0; dy < shape.window; dy++)
    for (int dx = 0; dx < shape.window; dx++)
      top = fmaxf(top, in[(plane * shape.height + y + dy) * shape.width + x + dx]);
  return top;
}

__global__ void maxPool(float *out, const float *in, Pooling shape, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = pooled(in, shape, i);
}

BENCHMARK(max_pool) {
  Pooling shape{run.size(384), 56, 56, 2};
  auto in = randomValues<float>(shape.planes * shape.height * shape.width, 0, 1);
  int n = static_cast<int>(in.size()) / (shape.window * shape.window);
  DeviceArray<float> out(n), deviceIn(in);
  run.time([&] { maxPool<<<blocksFor(n, 256), 256>>>(out, deviceIn, shape, n); });
  checkSample(out, 0, [&](int i) { return pooled(in.data(), shape, i); });
}

__global__ void channelsLast(float *out, const float *in, int channels, int pixels, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int channel = i % channels, pixel = i / channels % pixels, image = i / channels / pixels;
  out[i] = in[(image * channels + channel) * pixels + pixel];
}

BENCHMARK(permute_axes) {
  const int channels = 24, pixels = 27 * 27, n = run.size(64) * channels * pixels;
  auto in = randomValues<float>(n, 0, 1);
  DeviceArray<float> out(n), deviceIn(in);
  run.time([&] { channelsLast<<<blocksFor(n, 256), 256>>>(out, deviceIn, channels, pixels, n); });
  checkSample(out, 0, [&](int i) {
    int inImage = i % (channels * pixels);
    return in[i - inImage + inImage % channels * pixels + inImage / channels];
  });
}
