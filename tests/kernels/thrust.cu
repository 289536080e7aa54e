// PROFILES: intel pocl level0
// Thrust's algorithms against the standard library's, on enough elements for many blocks.
#include "check.h"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <map>
#include <numeric>

struct Scramble {
  __host__ __device__ int operator()(unsigned i) const { return int(i * 2654435761u >> 19) - 4000; }
};
struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value & 1; }
};

template <class T> std::vector<T> toHost(const thrust::device_vector<T> &values, size_t count) {
  std::vector<T> copy(count);
  CHECK_OK(cudaMemcpy(copy.data(), values.data().get(), count * sizeof(T), cudaMemcpyDeviceToHost));
  return copy;
}

int main() {
  const unsigned count = 50001;
  thrust::device_vector<int> values(count), results(count), keys(count);
  thrust::transform(thrust::counting_iterator<unsigned>(0), thrust::counting_iterator<unsigned>(count), values.begin(),
                    Scramble());
  std::vector<int> host(count), wanted(count);
  for (unsigned i = 0; i < count; i++)
    host[i] = Scramble()(i);
  CHECK(toHost(values, count) == host);

  CHECK(thrust::reduce(values.begin(), values.end()) == std::accumulate(host.begin(), host.end(), 0));

  thrust::inclusive_scan(values.begin(), values.end(), results.begin());
  std::partial_sum(host.begin(), host.end(), wanted.begin());
  CHECK(toHost(results, count) == wanted);

  // Blocks pass 64-bit sums on in 16-byte messages.
  thrust::device_vector<long long> sums(count);
  thrust::exclusive_scan(values.begin(), values.end(), sums.begin(), 1ll << 40);
  std::vector<long long> wideSums(count);
  std::exclusive_scan(host.begin(), host.end(), wideSums.begin(), 1ll << 40);
  CHECK(toHost(sums, count) == wideSums);

  auto copied = thrust::copy_if(values.begin(), values.end(), results.begin(), IsOdd()) - results.begin();
  wanted.erase(std::copy_if(host.begin(), host.end(), wanted.begin(), IsOdd()), wanted.end());
  CHECK(toHost(results, copied) == wanted);

  thrust::sort(values.begin(), values.end());
  std::sort(host.begin(), host.end());
  CHECK(toHost(values, count) == host);

  size_t runs =
      thrust::reduce_by_key(values.begin(), values.end(), values.begin(), keys.begin(), results.begin()).first -
      keys.begin();
  std::map<int, int> totals, found;
  for (int value : host)
    totals[value] += value;
  std::vector<int> runKeys = toHost(keys, runs), runTotals = toHost(results, runs);
  for (size_t i = 0; i < runs; i++)
    found[runKeys[i]] = runTotals[i];
  CHECK(runs == totals.size() && found == totals);
}
