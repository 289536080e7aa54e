// Warp operations: every type, width and mask, in partial warps, and with warps and lanes on different paths.
// PROFILES: pocl intel level0 scheduler emulated limited
#include "check.h"

#include <algorithm>

constexpr unsigned full = ~0u, columns = 16;
using Word = unsigned long long;

__device__ unsigned rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

/// The lanes of `thread`'s warp whose threads exist and pass `test`.
template <class Test> unsigned lanesWhere(unsigned thread, unsigned threads, Test test) {
  unsigned lanes = 0;
  for (unsigned other = thread & ~31u; other < std::min(threads, (thread | 31) + 1); other++)
    lanes |= unsigned(bool(test(other))) << other % 32;
  return lanes;
}

/// Runs one block, and calls `verify(thread, its row of results)` for each thread.
template <class Verify> void run(void (*kernel)(Word *), dim3 shape, Verify verify) {
  unsigned threads = shape.x * shape.y * shape.z;
  DeviceArray<Word> out(threads * columns);
  kernel<<<1, shape>>>(out);
  std::vector<Word> results = out.read();
  for (unsigned thread = 0; thread < threads; thread++)
    verify(thread, &results[thread * columns]);
}

__global__ void shuffleTypes(Word *out) {
  unsigned t = rank();
  out += t * columns;
  out[0] = __shfl_sync(full, int(t), -3);
  out[1] = Word(__shfl_xor_sync(full, float(t) + 0.5f, 21) * 2);
  out[2] = __shfl_down_sync(full, Word(t) << 40 | t, 3);
  out[3] = __double_as_longlong(__shfl_up_sync(full, __longlong_as_double(0x3ff0000100000001 * (t % 2) + t), 1));
  out[4] = __shfl_sync(full, t, int(t * 7));
  for (int width = 1; width <= 32; width *= 2) {
    out[5] = out[5] << 8 | __shfl_sync(full, t, 5, width);
    out[6] = out[6] << 8 | __shfl_up_sync(full, t, 3, width);
    out[7] = out[7] << 8 | __shfl_down_sync(full, t, 3, width);
    out[8] = out[8] << 8 | __shfl_xor_sync(full, t, 5, width);
  }
}

void checkShuffleTypes() {
  run(shuffleTypes, dim3(4, 8, 3), [](unsigned t, const Word *got) {
    unsigned first = t & ~31u, above = t % 32 < 29 ? t + 3 : t, below = t % 32 ? t - 1 : t;
    CHECK(got[0] == first + 29);
    CHECK(got[1] == (t ^ 21) * 2 + 1);
    CHECK(got[2] == (Word(above) << 40 | above));
    CHECK(got[3] == 0x3ff0000100000001ull * (below % 2) + below);
    CHECK(got[4] == first + t * 7 % 32);
    for (unsigned width = 1, shift = 40; width <= 32; width *= 2, shift -= 8) {
      CHECK((got[5] >> shift & 255) == t / width * width + 5 % width);
      CHECK((got[6] >> shift & 255) == (t % width >= 3 ? t - 3 : t));
      CHECK((got[7] >> shift & 255) == (t % width + 3 < width ? t + 3 : t));
      CHECK((got[8] >> shift & 255) == ((t ^ 5) / width <= t / width ? t ^ 5 : t));
    }
  });
}

__global__ void votes(Word *out) {
  unsigned t = rank();
  int alike = 0;
  out += t * columns;
  out[0] = __activemask();
  out[1] = __ballot_sync(full, t % 3 == 1);
  out[2] = __any_sync(full, t == 33) * 2 + __all_sync(full, t >= 20);
  out[3] = __match_any_sync(full, Word(t % 3) << 32 | t % 2);
  out[4] = __match_all_sync(full, t < 8, &alike) != 0;
  out[5] = alike;
  out[6] = __reduce_add_sync(full, t);
  out[7] = unsigned(__reduce_min_sync(full, 7 - int(t)));
  out[8] = __reduce_or_sync(full, 1u << t % 32);
  unsigned tile = 0xffu << (t % 32 & 24);
  out[9] = __ballot_sync(tile, t % 2);
  out[10] = __reduce_max_sync(tile, t);
}

void checkVotes(dim3 shape) {
  unsigned threads = shape.x * shape.y * shape.z;
  run(votes, shape, [=](unsigned t, const Word *got) {
    unsigned first = t & ~31u, last = std::min(t | 31, threads - 1);
    CHECK(got[0] == lanesWhere(t, threads, [](unsigned) { return true; }));
    CHECK(got[1] == lanesWhere(t, threads, [](unsigned other) { return other % 3 == 1; }));
    CHECK(got[2] == (first <= 33 && last >= 33) * 2u + (first >= 20));
    CHECK(got[3] == lanesWhere(t, threads, [=](unsigned other) { return other % 6 == t % 6; }));
    CHECK(got[4] == (first >= 8 || last < 8) && got[5] == got[4]);
    CHECK(got[6] == (first + last) * (last - first + 1) / 2);
    CHECK(got[7] == 7 - last);
    CHECK(got[8] == got[0]);
    CHECK(got[9] == lanesWhere(t, threads, [=](unsigned other) { return other / 8 == t / 8 && other % 2; }));
    CHECK(got[10] == std::min(t | 7, last));
  });
}

__device__ unsigned warpSum(unsigned value) {
  for (int distance = 16; distance; distance /= 2)
    value += __shfl_xor_sync(full, value, distance);
  return value;
}

__global__ void warpsApart(Word *out) {
  __shared__ unsigned sums[32];
  unsigned t = rank(), warp = t / 32, sum = warpSum(t), rotated = t;
  out += t * columns;
  if (t % 32 == 0)
    sums[warp] = sum;
  __syncthreads();
  if (warp == 0)
    out[0] = warpSum(t < blockDim.x / 32 ? sums[t] : 0);
  for (unsigned trip = 0; trip < warp; trip++)
    rotated = __shfl_sync(full, rotated, int(t + 1));
  out[1] = rotated;
  if (warp % 2)
    return;
  __syncthreads();
  out[2] = __ballot_sync(full, t % 32 < warp);
}

void checkWarpsApart(unsigned threads) {
  run(warpsApart, threads, [=](unsigned t, const Word *got) {
    CHECK(got[0] == (t < 32 ? threads * (threads - 1) / 2 : 0));
    CHECK(got[1] == (t & ~31u) + (t + t / 32) % 32);
    CHECK(got[2] == (t / 32 % 2 ? 0 : (1u << t / 32) - 1));
  });
}

__global__ void lanesApart(Word *out) {
  __shared__ unsigned words[64];
  unsigned t = rank(), lane = t % 32;
  out += t * columns;
  if (lane % 2)
    out[0] = __shfl_sync(0xaaaaaaaa, t, 31);
  else
    out[0] = __ballot_sync(0x55555555, lane < 8);

  unsigned inside = full;
  for (unsigned trip = 0; inside = __ballot_sync(inside, trip < lane % 4), trip < lane % 4; trip++)
    out[1] += __popc(inside);

  if (lane >= 24)
    return;
  out[2] = __ballot_sync(full, 1);
  words[t] = t * t;
  __syncwarp();
  out[3] = words[t ^ 7];
}

/// The lanes of one mask may meet from different places in the code, if they run the same operation.
__global__ void meetAcrossBranches(Word *out) {
  __shared__ unsigned words[64];
  unsigned t = rank();
  out += t * columns;
  if (t % 32 < 16) {
    out[0] = __shfl_sync(full, t * 3, int(t + 16));
    words[t] = t + 100;
    __syncwarp();
    out[1] = words[t + 16];
  } else {
    out[2] = 1;
    out[0] = __shfl_sync(full, t * 5, 2) + 1;
    words[t] = t + 200;
    __syncwarp();
    out[3] = words[t - 16];
  }
}

void checkLanesApart() {
  run(lanesApart, 64, [](unsigned t, const Word *got) {
    constexpr unsigned lanesMet[] = {0, 24, 24 + 16, 24 + 16 + 8};
    CHECK(got[0] == (t % 2 ? t | 31 : 0x55));
    CHECK(got[1] == lanesMet[t % 4]);
    CHECK(got[2] == (t % 32 < 24 ? 0xffffff : 0));
    CHECK(got[3] == (t % 32 < 24 ? (t ^ 7) * (t ^ 7) : 0));
  });
  run(meetAcrossBranches, 64, [](unsigned t, const Word *got) {
    if (t % 32 < 16)
      CHECK(got[0] == (t + 16) * 5 && got[1] == t + 216);
    else
      CHECK(got[0] == ((t & ~31u) + 2) * 3 + 1 && got[3] == t + 84);
  });
}

/// CUDA does not promise these masks, but GPUs give them, and HIP's forms without a mask rest on them.
__global__ void activeLanes(Word *out) {
  unsigned t = rank();
  out += t * columns;
  if (t % 3 == 0)
    out[0] = __activemask();
  out[1] = __activemask();
#pragma unroll 1
  for (unsigned trip = 0; trip < t % 4; trip++) {
    if (t % 8 >= 4 && trip == 1)
      continue;
    out[2 + trip] = __activemask();
  }
  out[5] = __activemask();
}

void checkActiveLanes() {
  constexpr unsigned threads = 50;
  run(activeLanes, dim3(10, 5), [](unsigned t, const Word *got) {
    auto together = [=](auto test) { return test(t) ? lanesWhere(t, threads, test) : 0; };
    CHECK(got[0] == together([](unsigned other) { return other % 3 == 0; }));
    CHECK(got[1] == together([](unsigned) { return true; }) && got[5] == got[1]);
    for (unsigned trip = 0; trip < 3; trip++)
      CHECK(got[2 + trip] ==
            together([=](unsigned other) { return trip < other % 4 && (other % 8 < 4 || trip != 1); }));
  });
}

/// Only the leader has a value to offer; the other lanes' is uninitialised.
__global__ void aggregateTickets(unsigned *counter, unsigned *taken) {
  if (threadIdx.x % 3 == 0)
    return;
  unsigned lanes = __activemask(), lane = threadIdx.x % 32, leader = __ffs(int(lanes)) - 1, first[1];
  if (lane == leader)
    first[0] = atomicAdd(counter, __popc(lanes));
  taken[__shfl_sync(lanes, first[0], int(leader)) + __popc(lanes & ((1u << lane) - 1))]++;
}

void checkAggregation() {
  DeviceArray<unsigned> counter(1), taken(3 * 66);
  aggregateTickets<<<3, 100>>>(counter, taken);
  CHECK(taken.read() == std::vector<unsigned>(3 * 66, 1));
}

int main() {
  checkShuffleTypes();
  checkVotes(dim3(9, 5));
  checkVotes(5);
  checkWarpsApart(96);
  checkWarpsApart(1024);
  checkLanesApart();
  checkActiveLanes();
  checkAggregation();
}
