// Threads that wait for each other: at barriers, in lock-step, on locks and flags, and across blocks.
// PROFILES: pocl intel level0 scheduler emulated limited
#include "check.h"

#include <cooperative_groups.h>

__device__ unsigned gridRank() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Half of the threads that are left return before each barrier.
__global__ void sumWhileLeaving(unsigned *words, unsigned count) {
  unsigned *own = words + gridRank();
  if (gridRank() >= count)
    return;
  for (unsigned half = blockDim.x / 2; threadIdx.x < half; half /= 2) {
    if (gridRank() + half < count)
      *own += own[half];
    __syncthreads();
  }
}

/// A thread that leaves has nothing more to do. On NVIDIA's GPUs it would wait for the rest of its warp before doing
/// it, while they wait for it at the barrier. An unrolled loop would have them wait at different barriers.
__global__ void countWhileLeaving(unsigned *out) {
  unsigned t = threadIdx.y * blockDim.x + threadIdx.x, history[5] = {};
#pragma unroll 1
  for (unsigned trip = 0; trip < t % 5; trip++) {
    history[(trip + t) % 5] =
        __syncthreads_count(t % 2) * 4 + !!__syncthreads_and(t % 5 > 2) * 2 + !!__syncthreads_or(t == 2);
    for (unsigned shown = 0; shown < 5; shown++)
      out[t * 5 + shown] = history[(shown + t) % 5];
  }
}

void checkBarriers() {
  constexpr unsigned count = 300;
  DeviceArray<unsigned> words(std::vector<unsigned>(count, 1)), out(70 * 5);
  sumWhileLeaving<<<3, 128>>>(words, count);
  std::vector<unsigned> sums = words.read();
  CHECK(sums[0] == 128 && sums[128] == 128 && sums[256] == count - 256);

  countWhileLeaving<<<1, dim3(7, 10)>>>(out);
  std::vector<unsigned> got = out.read();
  for (unsigned t = 0; t < 70; t++)
    for (unsigned trip = 0; trip < 5; trip++)
      CHECK(got[t * 5 + trip] == (trip < t % 5 ? 7 * (4 - trip) * 4 + (trip >= 2) * 2 + (trip < 2) : 0));
}

__global__ void sumInLockStep(unsigned *sums) {
  __shared__ unsigned words[128];
  unsigned t = threadIdx.x;
  words[t] = gridRank();
  __syncthreads();
  if (t < 64)
    words[t] += words[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile unsigned *warp = words;
    for (unsigned half = 32; half; half /= 2)
      warp[t] = warp[t] + warp[t + half];
  }
  if (t == 0)
    sums[blockIdx.x] = words[0];
}

__global__ void scanInLockStep(unsigned *sums) {
  __shared__ volatile unsigned words[64];
  unsigned t = threadIdx.x;
  words[t] = t;
  for (unsigned distance = 1; distance < 32; distance *= 2)
    if (t % 32 >= distance)
      words[t] = words[t] + words[t - distance];
  sums[t] = words[t ^ 1];
}

void checkLockStep() {
  DeviceArray<unsigned> out(64);
  sumInLockStep<<<5, 128>>>(out);
  std::vector<unsigned> got = out.read();
  for (unsigned block = 0; block < 5; block++)
    CHECK(got[block] == block * 128 * 128 + 127 * 64);
  scanInLockStep<<<1, 64>>>(out);
  got = out.read();
  for (unsigned t = 0; t < 64; t++)
    CHECK(got[t ^ 1] == ((t & ~31u) + t) * (t % 32 + 1) / 2);
}

/// Every thread takes its block's lock, spinning in front of it, and then the grid's, working inside the loop.
__global__ void takeLocks(unsigned *gridLock, volatile unsigned *total) {
  __shared__ unsigned lock;
  __shared__ volatile unsigned arrivals;
  if (threadIdx.x == 0)
    arrivals = lock = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  unsigned place = arrivals + 1;
  arrivals = place;
  __threadfence_block();
  atomicExch(&lock, 0);

  for (bool done = false; !done;) {
    if (atomicExch(gridLock, 1) == 0) {
      __threadfence();
      *total = *total + place;
      __threadfence();
      atomicExch(gridLock, 0);
      done = true;
    }
  }
}

/// A turn passes from the last warp down to the first, and then from lane to lane.
__global__ void passTurn(unsigned *order, unsigned *laneTurn) {
  __shared__ volatile unsigned turn, trail;
  unsigned t = threadIdx.x, warps = blockDim.x / 32;
  if (t == 0)
    turn = trail = 0;
  __syncthreads();
  while (turn != warps - 1 - t / 32) {
  }
  __syncwarp();
  if (t % 32 == 0) {
    trail = trail * 10 + t / 32 + 1;
    __threadfence_block();
    turn = turn + 1;
  }
  __syncthreads();
  order[t] = trail;
  if (t >= 4)
    return;
  while (atomicAdd(laneTurn, 0) != 3 - t)
    __nanosleep(10);
  order[t] = atomicAdd(laneTurn, 1);
}

void checkPolling() {
  DeviceArray<unsigned> lock(1), total(1), order(128), laneTurn(1);
  takeLocks<<<4, 40>>>(lock, total);
  CHECK(total.read()[0] == 4 * 40 * 41 / 2);
  passTurn<<<1, 128>>>(order, laneTurn);
  std::vector<unsigned> got = order.read();
  for (unsigned t = 0; t < 128; t++)
    CHECK(got[t] == (t < 4 ? 3 - t : 4321));
}

/// Every lane writes and reads the same 16-byte message, as CUB passes 64-bit sums on. Its halves must agree.
__global__ void passPairs(unsigned long long *pair, unsigned *torn) {
  unsigned long long low = gridRank() + 1, high = ~low;
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(pair), "l"(low), "l"(high) : "memory");
  asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];" : "=l"(low), "=l"(high) : "l"(pair) : "memory");
  if (low != ~high)
    atomicAdd(torn, 1);
}

/// What a lane reads under the lock is its own, though all read one address. It decides the order of a second wait.
__global__ void queueTwice(unsigned *words, unsigned *order) {
  volatile unsigned *tickets = words + 1, *served = words + 2;
  while (atomicCAS(words, 0, 1) != 0) {
  }
  __threadfence();
  unsigned ticket = *tickets;
  *tickets = ticket + 1;
  __threadfence();
  atomicExch(words, 0);
  __syncthreads();
  while (*served != blockDim.x - 1 - ticket) {
  }
  order[ticket] = atomicAdd(words + 2, 1);
}

void checkMessages() {
  DeviceArray<unsigned long long> pair(2);
  DeviceArray<unsigned> torn(1), words(3), order(40);
  passPairs<<<50, 64>>>(pair, torn);
  CHECK(torn.read()[0] == 0);
  queueTwice<<<1, 40>>>(words, order);
  std::vector<unsigned> got = order.read();
  for (unsigned ticket = 0; ticket < 40; ticket++)
    CHECK(got[ticket] == 39 - ticket);
}

/// A single-pass scan: each block's first warp looks back over the blocks before it. `states` hold a sum, times four,
/// plus 1 if it is one block's and 2 if it is of all blocks so far.
__global__ void scanByLookingBack(volatile unsigned *states, unsigned *out) {
  __shared__ unsigned before;
  int block = int(blockIdx.y * gridDim.x + blockIdx.x), lane = int(threadIdx.x);
  unsigned own = block % 7;
  if (lane < 32) {
    if (lane == 0)
      states[block] = own * 4 + 1;
    unsigned sum = 0, complete = 0;
    for (int other = block - 1 - lane; !complete; other -= 32) {
      unsigned state;
      do
        state = other < 0 ? 2 : states[other];
      while (__any_sync(~0u, state == 0));
      complete = __ballot_sync(~0u, state & 2);
      sum += __reduce_add_sync(~0u, !complete || lane < __ffs(int(complete)) ? state / 4 : 0);
    }
    if (lane == 0) {
      states[block] = (sum + own) * 4 + 2;
      before = sum;
    }
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1)
    out[block] = before;
}

void checkLookingBack(dim3 grid) {
  unsigned blocks = grid.x * grid.y, sum = 0;
  DeviceArray<unsigned> states(blocks), out(blocks);
  scanByLookingBack<<<grid, 64>>>(states, out);
  std::vector<unsigned> got = out.read();
  for (unsigned block = 0; block < blocks; sum += block++ % 7)
    CHECK(got[block] == sum);
}

__global__ void rotateGrid(unsigned *words) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  words[gridRank()] = gridRank();
  for (int round = 0; round < 4; round++) {
    grid.sync();
    unsigned word = words[(gridRank() + 50) % (gridDim.x * blockDim.x)];
    grid.sync();
    words[gridRank()] = word;
  }
}

void checkGridBarrier() {
  int units = 0;
  CHECK_OK(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  unsigned threads = units * 48;
  DeviceArray<unsigned> words(threads);
  unsigned *pointer = words;
  void *arguments[] = {&pointer};
  CHECK_OK(cudaLaunchCooperativeKernel(reinterpret_cast<void *>(rotateGrid), units, 48, arguments, 0, nullptr));
  std::vector<unsigned> got = words.read();
  for (unsigned thread = 0; thread < threads; thread++)
    CHECK(got[thread] == (thread + 200) % threads);
}

int main() {
  checkBarriers();
  checkLockStep();
  checkPolling();
  checkMessages();
  checkLookingBack(3000);
  checkLookingBack(dim3(40, 50));
  checkGridBarrier();
}
