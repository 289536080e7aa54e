// Dense and sparse linear algebra.
#include "Benchmark.h"

constexpr int tile = 16;

__global__ void multiplyNaive(float *c, const float *a, const float *b, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void multiplyTiled(float *c, const float *a, const float *b, int n) {
  __shared__ float tileA[tile][tile], tileB[tile][tile];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    tileA[y][x] = a[row * n + first + x];
    tileB[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; k++)
      sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

static void multiply(const Run &run, void (*kernel)(float *, const float *, const float *, int)) {
  int n = run.size(512, 3);
  auto a = randomValues<float>(n * n, 0, 1), b = randomValues<float>(n * n, 0, 2);
  DeviceArray<float> c(n * n), deviceA(a), deviceB(b);
  run.time([&] { kernel<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(c, deviceA, deviceB, n); });
  checkSample(c, 1e-4, [&](int i) {
    double sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[i / n * n + k] * b[k * n + i % n];
    return sum;
  });
}

BENCHMARK(matmul_naive) { multiply(run, multiplyNaive); }
BENCHMARK(matmul_tiled) { multiply(run, multiplyTiled); }

__global__ void multiplyVector(float *y, const float *a, const float *x, int n) {
  int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane; k < n; k += 32)
    sum += a[row * n + k] * x[k];
  sum = warpSum(sum);
  if (lane == 0)
    y[row] = sum;
}

BENCHMARK(matvec_warp) {
  int n = run.size(1024, 2);
  auto a = randomValues<float>(n * n, 0, 1), x = randomValues<float>(n, 0, 1);
  DeviceArray<float> y(n), deviceA(a), deviceX(x);
  run.time([&] { multiplyVector<<<n / 4, 128>>>(y, deviceA, deviceX, n); });
  checkSample(y, 1e-4, [&](int row) {
    double sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[row * n + k] * x[k];
    return sum;
  });
}

__global__ void transpose(float *out, const float *in, int n) {
  __shared__ float square[32][33];
  for (int row = threadIdx.y; row < 32; row += 8)
    square[row][threadIdx.x] = in[(blockIdx.y * 32 + row) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8)
    out[(blockIdx.x * 32 + row) * n + blockIdx.y * 32 + threadIdx.x] = square[threadIdx.x][row];
}

BENCHMARK(transpose) {
  int n = run.size(1088, 2);
  auto in = randomValues<float>(n * n, 0, 1);
  DeviceArray<float> out(n * n), deviceIn(in);
  run.time([&] { transpose<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, deviceIn, n); });
  checkSample(out, 0, [&](int i) { return in[i % n * n + i / n]; });
}

__global__ void multiplySparse(float *y, const int *starts, const int *columns, const float *values, const float *x,
                               int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int k = starts[row]; k < starts[row + 1]; k++)
    sum += values[k] * x[columns[k]];
  y[row] = sum;
}

BENCHMARK(sparse_csr) {
  int rows = run.size(1 << 16);
  std::vector<int> starts{0};
  for (int length : randomValues<int>(rows, 4, 20))
    starts.push_back(starts.back() + length);
  auto columns = randomValues<int>(starts.back(), 0, 512);
  for (int row = 0; row < rows; row++)
    for (int k = starts[row]; k < starts[row + 1]; k++)
      columns[k] = (columns[k] + row) % rows;
  auto values = randomValues<float>(starts.back(), 0, 1), x = randomValues<float>(rows, 0, 1);
  DeviceArray<int> deviceStarts(starts), deviceColumns(columns);
  DeviceArray<float> y(rows), deviceValues(values), deviceX(x);
  run.time([&] {
    multiplySparse<<<blocksFor(rows, 128), 128>>>(y, deviceStarts, deviceColumns, deviceValues, deviceX, rows);
  });
  checkSample(y, 1e-5, [&](int row) {
    double sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
      sum += values[k] * x[columns[k]];
    return sum;
  });
}
