// Kernels whose threads work together: reductions, scans, histograms and sorting.
#include "Benchmark.h"

#include <numeric>

constexpr int threads = 256;

__global__ void sumThroughShared(int *sums, const int *in, int n) {
  extern __shared__ int partial[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

BENCHMARK(reduce_shared) {
  int n = run.size(1 << 20);
  auto in = randomValues<int>(n, 0, 100);
  DeviceArray<int> sums(n / threads), deviceIn(in);
  run.time([&] { sumThroughShared<<<n / threads, threads, threads * sizeof(int)>>>(sums, deviceIn, n); });
  checkSample(sums, 0, [&](int i) { return std::accumulate(&in[i * threads], &in[i * threads] + threads, 0); });
}

/// The sum, in every thread of the block.
__device__ static float blockSum(float value) {
  __shared__ float partial[32];
  value = warpSum(value);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  return warpSum(threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0.f);
}

__global__ void dot(float *total, const float *a, const float *b, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  sum = blockSum(sum);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}

BENCHMARK(dot_shuffle) {
  int n = run.size(1 << 20);
  auto a = randomValues<float>(n, 0, 1), b = randomValues<float>(n, 0, 2);
  DeviceArray<float> total(1), deviceA(a), deviceB(b);
  run.time([&] {
    CHECK_OK(GPU(MemsetAsync)(total, 0, sizeof(float)));
    dot<<<blocksFor(n, threads * 16), threads>>>(total, deviceA, deviceB, n);
  });
  checkSample(total, 1e-3, [&](int) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); });
}

__global__ void softmax(float *out, const float *in, int columns) {
  __shared__ float largest[threads];
  in += blockIdx.x * columns, out += blockIdx.x * columns;
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    top = fmaxf(top, in[i]);
  largest[threadIdx.x] = top;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      largest[threadIdx.x] = fmaxf(largest[threadIdx.x], largest[threadIdx.x + half]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += out[i] = expf(in[i] - largest[0]);
  sum = blockSum(sum);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[i] /= sum;
}

BENCHMARK(softmax) {
  const int rows = run.size(512), columns = 1000;
  auto in = randomValues<float>(rows * columns, -5, 5);
  DeviceArray<float> out(in.size()), deviceIn(in);
  run.time([&] { softmax<<<rows, threads>>>(out, deviceIn, columns); });
  checkSample(out, 1e-7, [&](int i) {
    double sum = 0;
    for (int column = 0; column < columns; column++)
      sum += std::exp(in[i - i % columns + column]);
    return std::exp(in[i]) / sum;
  });
}

__global__ void scanThroughShared(int *out, const int *in) {
  __shared__ int values[2][threads];
  int t = threadIdx.x, side = 0;
  values[0][t] = in[blockIdx.x * threads + t];
  __syncthreads();
  for (int distance = 1; distance < threads; distance *= 2, side ^= 1) {
    values[side ^ 1][t] = values[side][t] + (t >= distance ? values[side][t - distance] : 0);
    __syncthreads();
  }
  out[blockIdx.x * threads + t] = values[side][t];
}

__device__ static int warpScan(int value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    int earlier = __shfl_up_sync(0xffffffff, value, distance);
    if (threadIdx.x % 32 >= distance)
      value += earlier;
  }
  return value;
}

__global__ void scanWithShuffles(int *out, const int *in) {
  __shared__ int totals[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32, value = warpScan(in[i]);
  if (threadIdx.x % 32 == 31)
    totals[warp] = value;
  __syncthreads();
  if (warp == 0)
    totals[threadIdx.x] = warpScan(threadIdx.x < blockDim.x / 32 ? totals[threadIdx.x] : 0);
  __syncthreads();
  out[i] = value + (warp > 0 ? totals[warp - 1] : 0);
}

static void scan(const Run &run, void (*kernel)(int *, const int *)) {
  int n = run.size(1 << 20);
  auto in = randomValues<int>(n, 0, 100);
  DeviceArray<int> out(n), deviceIn(in);
  run.time([&] { kernel<<<n / threads, threads>>>(out, deviceIn); });
  checkSample(out, 0, [&](int i) { return std::accumulate(&in[i - i % threads], &in[i] + 1, 0); });
}

BENCHMARK(scan_shared) { scan(run, scanThroughShared); }
BENCHMARK(scan_shuffle) { scan(run, scanWithShuffles); }

__global__ void histogram(unsigned *bins, const unsigned char *in, int n) {
  __shared__ unsigned local[threads];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&local[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

BENCHMARK(histogram) {
  int n = run.size(1 << 21);
  auto in = randomValues<unsigned char>(n, 0, threads);
  std::vector<unsigned> expected(threads);
  for (unsigned char value : in)
    expected[value]++;
  DeviceArray<unsigned> bins(threads);
  DeviceArray<unsigned char> deviceIn(in);
  run.time([&] {
    CHECK_OK(GPU(MemsetAsync)(bins, 0, threads * sizeof(unsigned)));
    histogram<<<blocksFor(n, threads * 64), threads>>>(bins, deviceIn, n);
  });
  CHECK(bins.read() == expected);
}

__global__ void bitonicSort(int *out, const int *in) {
  __shared__ int keys[threads];
  unsigned t = threadIdx.x;
  keys[t] = in[blockIdx.x * threads + t];
  __syncthreads();
  for (unsigned length = 2; length <= threads; length *= 2)
    for (unsigned distance = length / 2; distance > 0; distance /= 2) {
      unsigned partner = t ^ distance;
      if (partner > t && (keys[t] > keys[partner]) == ((t & length) == 0)) {
        int key = keys[t];
        keys[t] = keys[partner];
        keys[partner] = key;
      }
      __syncthreads();
    }
  out[blockIdx.x * threads + t] = keys[t];
}

BENCHMARK(bitonic_sort) {
  int n = run.size(1 << 17);
  auto keys = randomValues<int>(n, 0, 1e6);
  DeviceArray<int> out(n), in(keys);
  run.time([&] { bitonicSort<<<n / threads, threads>>>(out, in); });
  for (int first = 0; first < n; first += threads)
    std::sort(keys.begin() + first, keys.begin() + first + threads);
  CHECK(out.read() == keys);
}
