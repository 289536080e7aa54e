// Kernels bound by floating-point arithmetic and math functions.
#include "Benchmark.h"

constexpr int bodyTile = 128;
constexpr float softening = 0.01f;

__global__ void attract(float *acceleration, const float4 *bodies, int n) {
  __shared__ float4 others[bodyTile];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float3 sum = {0, 0, 0};
  for (int first = 0; first < n; first += bodyTile) {
    others[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (const float4 &other : others) {
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening), pull = other.w * inverse * inverse * inverse;
      sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull;
    }
    __syncthreads();
  }
  acceleration[3 * i] = sum.x, acceleration[3 * i + 1] = sum.y, acceleration[3 * i + 2] = sum.z;
}

BENCHMARK(nbody) {
  int n = 2 * run.size(1536, 2);
  auto bodies = randomValues<float>(4 * n, 0, 1);
  DeviceArray<float> out(3 * n), in(bodies);
  run.time([&] { attract<<<n / bodyTile, bodyTile>>>(out, reinterpret_cast<float4 *>(in.data()), n); });
  checkSample(out, 2e-2, [&](int i) {
    const float *self = &bodies[i / 3 * 4];
    double sum = 0;
    for (const float *other = bodies.data(); other != bodies.data() + bodies.size(); other += 4) {
      double square = softening;
      for (int axis = 0; axis < 3; axis++)
        square += (other[axis] - self[axis]) * (other[axis] - self[axis]);
      sum += (other[i % 3] - self[i % 3]) * other[3] / (square * std::sqrt(square));
    }
    return sum;
  });
}

__host__ __device__ static float callPrice(float spot, float strike, float years) {
  const float rate = 0.02f, volatility = 0.3f, spread = volatility * sqrtf(years);
  float d1 = (logf(spot / strike) + (rate + volatility * volatility / 2) * years) / spread, d2 = d1 - spread;
  return spot * (1 + erff(d1 * 0.70710678f)) / 2 - strike * expf(-rate * years) * (1 + erff(d2 * 0.70710678f)) / 2;
}

__global__ void price(float *out, const float *spot, const float *strike, const float *years, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = callPrice(spot[i], strike[i], years[i]);
}

BENCHMARK(black_scholes) {
  int n = run.size(1 << 19);
  auto spot = randomValues<float>(n, 5, 30), strike = randomValues<float>(n, 1, 100);
  auto years = randomValues<float>(n, .25, 10);
  DeviceArray<float> out(n), deviceSpot(spot), deviceStrike(strike), deviceYears(years);
  run.time([&] { price<<<blocksFor(n, 128), 128>>>(out, deviceSpot, deviceStrike, deviceYears, n); });
  checkSample(out, 1e-4, [&](int i) { return callPrice(spot[i], strike[i], years[i]); });
}

__host__ __device__ static double wave(double x) { return exp(-x / 8) * sin(3 * x) + log(1 + x) * cos(x); }

__global__ void tabulate(double *out, const double *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = wave(in[i]);
}

BENCHMARK(math_double) {
  int n = run.size(1 << 18);
  auto in = randomValues<double>(n, 0, 20);
  DeviceArray<double> out(n), deviceIn(in);
  run.time([&] { tabulate<<<blocksFor(n, 256), 256>>>(out, deviceIn, n); });
  checkSample(out, 1e-13, [&](int i) { return wave(in[i]); });
}

__host__ __device__ static int nearest(const float *points, const float *centres, int i, int n, int features, int k) {
  int best = 0;
  float shortest = INFINITY;
  for (int centre = 0; centre < k; centre++) {
    float distance = 0;
    for (int feature = 0; feature < features; feature++) {
      float difference = points[feature * n + i] - centres[centre * features + feature];
      distance = fmaf(difference, difference, distance);
    }
    if (distance < shortest)
      shortest = distance, best = centre;
  }
  return best;
}

__global__ void assign(int *labels, const float *points, const float *centres, int n, int features, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    labels[i] = nearest(points, centres, i, n, features, k);
}

BENCHMARK(kmeans_assign) {
  const int n = run.size(100000), features = 8, k = 16;
  auto points = randomValues<float>(n * features, 0, 1), centres = randomValues<float>(k * features, 0, 1);
  DeviceArray<float> devicePoints(points), deviceCentres(centres);
  DeviceArray<int> labels(n);
  run.time([&] { assign<<<blocksFor(n, 256), 256>>>(labels, devicePoints, deviceCentres, n, features, k); });
  checkSample(labels, 0, [&](int i) { return nearest(points.data(), centres.data(), i, n, features, k); });
}
