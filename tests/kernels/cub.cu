// PROFILES: intel pocl level0
// CUB's warp, block and device primitives, and libcu++'s atomics and types.
#include "check.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/tuple>

#include <algorithm>
#include <numeric>

constexpr int threads = 64, perThread = 4, count = threads * perThread;

struct Results {
  float warpSums[threads / 8];
  long long warpScans[threads];
  int blockMaximum, blockScans[count], sorted[count];
};

__global__ void collectives(const int *values, Results *out) {
  using WarpReduce = cub::WarpReduce<float, 8>;
  using WarpScan = cub::WarpScan<long long>;
  using Load = cub::BlockLoad<int, threads, perThread, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Reduce = cub::BlockReduce<int, threads>;
  using Scan = cub::BlockScan<int, threads>;
  using Sort = cub::BlockRadixSort<int, threads, perThread>;
  __shared__ struct {
    WarpReduce::TempStorage warpReduce[threads / 8];
    WarpScan::TempStorage warpScan[threads / 32];
    Load::TempStorage load;
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } room;

  int thread = threadIdx.x, items[perThread], scans[perThread];
  float sum = WarpReduce(room.warpReduce[thread / 8]).Sum(float(values[thread]));
  if (thread % 8 == 0)
    out->warpSums[thread / 8] = sum;
  WarpScan(room.warpScan[thread / 32]).InclusiveSum(values[thread] * (1ll << 30), out->warpScans[thread]);

  Load(room.load).Load(values, items);
  int maximum = Reduce(room.reduce).Reduce(items, cuda::maximum<>());
  if (thread == 0)
    out->blockMaximum = maximum;
  Scan(room.scan).ExclusiveSum(items, scans);
  Sort(room.sort).Sort(items);
  for (int i = 0; i < perThread; i++) {
    out->blockScans[thread * perThread + i] = scans[i];
    out->sorted[thread * perThread + i] = items[i];
  }
}

void checkCollectives(std::vector<int> values) {
  values.resize(count);
  DeviceArray<int> input(values);
  DeviceArray<Results> results(1);
  collectives<<<1, threads>>>(input, results);
  Results got = results.read()[0];
  auto sum = [&](int first, int end) { return std::accumulate(values.begin() + first, values.begin() + end, 0); };
  for (int thread = 0; thread < threads; thread++) {
    CHECK(got.warpSums[thread / 8] == float(sum(thread / 8 * 8, thread / 8 * 8 + 8)));
    CHECK(got.warpScans[thread] == sum(thread / 32 * 32, thread + 1) * (1ll << 30));
  }
  for (int i = 0; i < count; i++)
    CHECK(got.blockScans[i] == sum(0, i));
  std::sort(values.begin(), values.end());
  CHECK(got.blockMaximum == values.back() && std::equal(values.begin(), values.end(), got.sorted));
}

/// The first call of a device primitive says how much memory the second needs.
template <class Call> void withRoom(Call call) {
  size_t bytes = 0;
  CHECK_OK(call(nullptr, bytes));
  DeviceArray<char> room(bytes);
  CHECK_OK(call(room.data(), bytes));
  CHECK_OK(cudaDeviceSynchronize());
}

void checkDevicePrimitives(const std::vector<int> &values) {
  int size = int(values.size());
  DeviceArray<int> input(values), least(1), bins(10);
  withRoom(
      [&](void *room, size_t &bytes) { return cub::DeviceReduce::Min(room, bytes, input.data(), least.data(), size); });
  CHECK(least.read()[0] == *std::min_element(values.begin(), values.end()));
  withRoom([&](void *room, size_t &bytes) {
    return cub::DeviceHistogram::HistogramEven(room, bytes, input.data(), bins.data(), 11, -500, 500, size);
  });
  std::vector<int> wanted(10);
  for (int value : values)
    wanted[(value + 500) / 100]++;
  CHECK(bins.read() == wanted);
}

struct Shared {
  cuda::atomic<long long, cuda::thread_scope_device> total;
  int largest;
  float weight;
  unsigned char small[4];
  int passed[threads];
  cuda::std::complex<float> square;
};

__global__ void library(Shared *shared) {
  int thread = threadIdx.x;
  shared->total.fetch_add(thread * (1ll << 32), cuda::memory_order_acq_rel);
  cuda::atomic_ref<int>(shared->largest).fetch_max(thread * 7 % 50);
  cuda::atomic_ref<float, cuda::thread_scope_device>(shared->weight) += 0.5f;
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(shared->small[thread % 4]).fetch_add(thread % 4);

  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  __shared__ cuda::std::array<int, threads> slots;
  auto *barrier = reinterpret_cast<Barrier *>(storage);
  if (thread == 0)
    init(barrier, threads);
  __syncthreads();
  auto [place, value] = cuda::std::make_tuple(thread, thread * thread);
  slots[place] = value;
  barrier->arrive_and_wait();
  shared->passed[thread] = slots[threads - 1 - thread];
  cuda::std::complex<float> z(3, float(blockDim.y));
  shared->square = z * z;
}

void checkLibrary() {
  DeviceArray<Shared> shared(1);
  library<<<3, threads>>>(shared);
  Shared got;
  CHECK_OK(cudaMemcpy(&got, shared, sizeof got, cudaMemcpyDeviceToHost));
  CHECK(got.total.load() == (3ll * threads * (threads - 1) / 2) << 32 && got.largest == 49 && got.weight == 96);
  CHECK(got.small[0] == 0 && got.small[1] == 48 && got.small[3] == 144);
  CHECK(got.square == cuda::std::complex<float>(8, 6));
  for (int thread = 0; thread < threads; thread++)
    CHECK(got.passed[threads - 1 - thread] == thread * thread);
}

int main() {
  std::vector<int> values(20011);
  for (unsigned i = 0; i < values.size(); i++)
    values[i] = int((i * 2654435761u >> 8) % 1000) - 500;
  checkCollectives(values);
  checkDevicePrimitives(values);
  checkLibrary();
}
