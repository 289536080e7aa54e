// Cooperative groups, and the calls that plan and order launches.
#include "Feature.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

namespace {

struct TileSum {
  __device__ int operator()(int index) const {
    return cg::reduce(cg::tiled_partition<16>(cg::this_thread_block()), index, cg::plus<int>());
  }
};

struct TileScan {
  __device__ int operator()(int index) const {
    return cg::inclusive_scan(cg::tiled_partition<32>(cg::this_thread_block()), index / 32);
  }
};

/// Which lanes arrive together is the device's choice, so the result must not depend on it.
struct CoalescedSum {
  __device__ int operator()(int index) const {
    if (index % 3)
      return 0;
    cg::coalesced_group active = cg::coalesced_threads();
    return cg::reduce(active, 5, cg::plus<int>()) / active.size();
  }
};

__global__ void takeTurns(int *turn, int rounds) {
  for (int round = 0; round < rounds; round++) {
    if (threadIdx.x == 0 && blockIdx.x == round % gridDim.x)
      *turn += 1;
    cg::this_grid().sync();
  }
}

__global__ void tick(int *count) { atomicAdd(count, 1); }

} // namespace

FEATURE(tile_reduce) {
  timeThreads(run, TileSum(), [](int index) { return index / 16 * 256 + 120; });
}

FEATURE(tile_scan) {
  timeThreads(run, TileScan(), [](int index) { return (index % 32 + 1) * (index / 32); });
}

FEATURE(coalesced_reduce) {
  timeThreads(run, CoalescedSum(), [](int index) { return index % 3 ? 0 : 5; });
}

FEATURE(grid_sync) {
  int blocks, rounds = run.count(1, 100), launches = 0;
  CHECK_OK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
  DeviceArray<int> turn(1);
  int *address = turn;
  void *arguments[] = {&address, &rounds};
  run.time([&] {
    CHECK_OK(cudaLaunchCooperativeKernel(takeTurns, blocks, 64, arguments));
    launches++;
  });
  CHECK(turn.read()[0] == launches * rounds);
}

FEATURE(occupancy) {
  int limit = run.count(64, 1024), blocks = 0, threads = 0;
  cudaFuncAttributes attributes;
  run.time([&] {
    CHECK_OK(cudaFuncGetAttributes(&attributes, tick));
    CHECK_OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, tick, 0, limit));
  });
  CHECK(blocks > 0 && threads > 0 && threads <= limit);
}

FEATURE(streams_with_priorities) {
  std::vector<cudaStream_t> streams(run.count(1, 32));
  DeviceArray<int> count(1);
  int launches = 0;
  run.time([&] {
    for (size_t i = 0; i < streams.size(); i++, launches++) {
      CHECK_OK(cudaStreamCreateWithPriority(&streams[i], cudaStreamDefault, -static_cast<int>(i % 2)));
      tick<<<1, 1, 0, streams[i]>>>(count);
    }
    for (cudaStream_t stream : streams) {
      CHECK_OK(cudaStreamSynchronize(stream));
      CHECK_OK(cudaStreamDestroy(stream));
    }
  });
  CHECK(count.read()[0] == launches);
}
