// PROFILES: intel pocl level0 limited
// Cooperative groups within a block, against sums over each group's members on the host.
#include "check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr int threads = 128;
__host__ __device__ int valueOf(int thread) { return thread * 37 % 101 + 1; }

struct Seen {
  int rank, size, sum, least, inclusive, exclusive, last, anyLarge;
};

template <class Group> __device__ void observe(const Group &group, Seen *all) {
  int thread = cg::this_thread_block().thread_rank(), value = valueOf(thread);
  Seen &seen = all[thread];
  seen.rank = group.thread_rank();
  seen.size = group.size();
  seen.sum = cg::reduce(group, value, cg::plus<int>());
  seen.least = int(cg::reduce(group, float(value), cg::less<float>()));
  seen.inclusive = cg::inclusive_scan(group, value);
  seen.exclusive = cg::exclusive_scan(group, value);
  seen.last = group.shfl(value, group.size() - 1);
  seen.anyLarge = group.any(value > 95) != 0;
}

__global__ void partitions(Seen *seen) {
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  int value = valueOf(block.thread_rank());
  observe(cg::tiled_partition<4>(warp), seen);
  observe(cg::labeled_partition(warp, value % 3), seen + threads);
  observe(cg::tiled_partition(cg::binary_partition(warp, value < 60), 4), seen + 2 * threads);
}

__global__ void severalWarps(Seen *seen) { observe(cg::tiled_partition<64>(cg::this_thread_block()), seen); }

__device__ int sumThroughMemory(cg::thread_group group, int *slots, int value) {
  for (int half = int(group.size()) / 2; half; half /= 2) {
    slots[group.thread_rank()] = value;
    group.sync();
    value += slots[group.thread_rank() ^ half];
    group.sync();
  }
  return value;
}

__global__ void others(int4 *out, const int *values) {
  __shared__ int slots[threads];
  cg::thread_block block = cg::this_thread_block();
  int thread = block.thread_rank();
  cg::memcpy_async(block, slots, values, sizeof slots);
  cg::wait(block);
  int value = slots[thread];
  block.sync();
  out[thread].x = sumThroughMemory(block, slots, value);
  out[thread].y = sumThroughMemory(cg::tiled_partition(block, 8), slots + thread / 8 * 8, value);
  auto tile = cg::tiled_partition<16>(block);
  out[thread].z = int(tile.ballot(value % 2) << 8 | tile.meta_group_rank() << 4 | tile.meta_group_size());
  if (thread % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    out[thread].w = active.shfl_down(thread, 1) + 1000 * int(active.ballot(1));
  }
}

/// `groupOf` gives the same number to the members of a group.
template <class GroupOf> void checkGroups(const Seen *all, GroupOf groupOf) {
  for (int thread = 0; thread < threads; thread++) {
    Seen wanted{0, 0, 0, 1000, 0, 0, 0, 0};
    for (int other = 0; other < threads; other++) {
      if (groupOf(other) != groupOf(thread))
        continue;
      if (other == thread)
        wanted.rank = wanted.size, wanted.exclusive = wanted.sum;
      wanted.last = valueOf(other);
      wanted.size++;
      wanted.sum += wanted.last;
      wanted.least = min(wanted.least, wanted.last);
      wanted.anyLarge |= wanted.last > 95;
    }
    wanted.inclusive = wanted.exclusive + valueOf(thread);
    CHECK(memcmp(&all[thread], &wanted, sizeof wanted) == 0);
  }
}

int sumOfRun(int first, int count) { return count ? valueOf(first) + sumOfRun(first + 1, count - 1) : 0; }

int main() {
  const dim3 block(16, 4, 2);
  DeviceArray<Seen> seen(4 * threads);
  partitions<<<1, block>>>(seen);
  severalWarps<<<1, block>>>(seen + 3 * threads);
  std::vector<Seen> all = seen.read();
  checkGroups(&all[0], [](int thread) { return thread / 4; });
  checkGroups(&all[threads], [](int thread) { return thread / 32 * 3 + valueOf(thread) % 3; });
  checkGroups(&all[2 * threads], [](int thread) {
    int side = valueOf(thread) < 60, rank = 0;
    for (int other = thread / 32 * 32; other < thread; other++)
      rank += (valueOf(other) < 60) == side;
    return (thread / 32 * 2 + side) * 8 + rank / 4;
  });
  checkGroups(&all[3 * threads], [](int thread) { return thread / 64; });

  std::vector<int> values(threads);
  for (int thread = 0; thread < threads; thread++)
    values[thread] = valueOf(thread);
  DeviceArray<int4> out(threads);
  DeviceArray<int> input(values);
  others<<<1, block>>>(out, input);
  std::vector<int4> got = out.read();
  for (int thread = 0; thread < threads; thread++) {
    CHECK(got[thread].x == sumOfRun(0, threads) && got[thread].y == sumOfRun(thread / 8 * 8, 8));
    int odd = 0;
    for (int i = 0; i < 16; i++)
      odd |= valueOf(thread / 16 * 16 + i) % 2 << i;
    CHECK(got[thread].z == (odd << 8 | thread / 16 << 4 | 8));
    int members = thread / 32 == 2 ? 10 : 11, next = thread % 32 < 29 ? thread + 3 : thread;
    CHECK(thread % 3 || got[thread].w == next + 1000 * ((1 << members) - 1));
  }
}
