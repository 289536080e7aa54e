// In block mode, a graph that runs often has its launches joined into one. The results must stay the same.
// PROFILES: pocl intel scheduler
#include "RuntimeLog.h"

__device__ unsigned salt = 7;

/// Each block reads what other blocks of the launch before it wrote.
__global__ void shift(unsigned *to, const unsigned *from, unsigned count, unsigned distance) {
  unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x, i = block * blockDim.x + threadIdx.x;
  to[i] = from[(i + distance) % count] * 3 + i + salt;
}

__global__ void mirror(unsigned *cells) {
  extern __shared__ unsigned staged[];
  staged[threadIdx.x] = cells[threadIdx.x];
  __syncthreads();
  cells[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

int main() {
  RuntimeLog log;
  constexpr unsigned count = 2 * 3 * 5 * 32;
  DeviceArray<unsigned> cells(count), scratch(count);
  hipStream_t stream;
  CHECK_OK(hipStreamCreate(&stream));
  auto work = [&] {
    CHECK_OK(hipMemsetAsync(cells, 1, count * sizeof(unsigned), stream));
    for (unsigned step = 1; step <= 8; ++step) {
      shift<<<dim3(2, 3, 5), 32, 0, stream>>>(scratch, cells, count, step * 97);
      shift<<<30, 32, 0, stream>>>(cells, scratch, count, step * 401);
      mirror<<<1, 100, 400, stream>>>(cells + step);
    }
  };
  work();
  const std::vector<unsigned> expected = cells.read();

  hipGraph_t graph;
  hipGraphExec_t exec;
  hipStreamCaptureStatus status;
  unsigned long long id = 0, sameId = 1;
  CHECK_OK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  work();
  CHECK_OK(hipStreamGetCaptureInfo(stream, &status, &id));
  CHECK(!hipStreamGetCaptureInfo_v2(stream, &status, &sameId) && id == sameId);
  CHECK_OK(hipStreamEndCapture(stream, &graph));
  CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph));
  auto replay = [&](int times) {
    for (int i = 0; i < times; ++i)
      CHECK_OK(hipGraphLaunch(exec, stream));
    CHECK(cells.read() == expected);
  };

  replay(16);
  log.await("now run as one");
  for (int round = 0; round < 10; ++round)
    replay(4);
}
