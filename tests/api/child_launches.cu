// Kernels that launch kernels.
// FLAGS: -rdc=true
#ifndef __clang_analyzer__ // clang-tidy lacks our plugin.
#include "check.h"

#include <memory>

struct Log {
  int count, entries[15];
};

struct Mixed {
  char tag;
  double scale;
};

__global__ void note(Log *log, int entry) { log->entries[log->count++] = entry; }

template <int depth> __global__ void descend(Log *log) {
  if constexpr (depth > 0)
    descend<depth - 1><<<1, 1>>>(log);
  note<<<1, 1>>>(log, depth);
}

__device__ void noteInTail(Log *log, int entry) { note<<<1, 1, 0, cudaStreamTailLaunch>>>(log, entry); }

__global__ void ordered(Log *log) {
  noteInTail(log, 9);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  descend<2><<<1, 1, 0, stream>>>(log);
  cudaMemcpyAsync(&log->entries[14], &log->count, sizeof(int), cudaMemcpyDeviceToDevice, stream);
  cudaMemsetAsync(&log->entries[13], 1, sizeof(int), stream);
  cudaStreamDestroy(stream);
}

__global__ void spread(bool negate, Mixed mixed, int *out) {
  extern __shared__ int values[];
  values[threadIdx.x] = mixed.tag * mixed.scale + blockIdx.y;
  __syncthreads();
  atomicAdd(out, negate ? -values[blockDim.x - 1 - threadIdx.x] : values[0]);
}

__global__ void fanOut(int *out) {
  int t = threadIdx.x;
  spread<<<dim3(1, 2), t + 1, (t + 1) * sizeof(int)>>>(t % 2, Mixed{static_cast<char>(t), 2}, out + t);
}

__global__ void countLeaves(int *leaves, int depth) {
  if (depth == 0)
    atomicAdd(leaves, 1);
  else
    countLeaves<<<1, 2>>>(leaves, depth - 1);
}

__global__ void flood(Log *log) {
  for (int i = 0; i < 1024; i++)
    note<<<1, 1>>>(log, 0);
}

void checkOrder() {
  Log *log, got;
  CHECK_OK(cudaMalloc(&log, sizeof *log));
  std::unique_ptr<Log, decltype(&cudaFree)> owner(log, cudaFree);
  CHECK_OK(cudaMemset(log, 0, sizeof *log));
  ordered<<<1, 1>>>(log);
  note<<<1, 1>>>(log, 10);
  CHECK_OK(cudaMemcpy(&got, log, sizeof got, cudaMemcpyDeviceToHost));
  CHECK((std::vector(got.entries, got.entries + got.count) == std::vector{0, 1, 2, 9, 10}));
  CHECK(got.entries[14] == 3 && got.entries[13] == 0x01010101);
}

void checkArguments() {
  DeviceArray<int> out(std::vector(40, 0));
  fanOut<<<1, 40>>>(out.data());
  std::vector<int> got = out.read();
  for (int t = 0; t < 40; t++)
    CHECK(got[t] == (t % 2 ? -1 : 1) * (t + 1) * (4 * t + 1));
}

void checkStreamsAndGraphs() {
  DeviceArray<int> leaves(std::vector(2, 0));
  cudaStream_t streams[2];
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  for (cudaStream_t &stream : streams)
    CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  for (int depth : {1, 3})
    countLeaves<<<1, 1, 0, streams[0]>>>(leaves.data(), depth);
  CHECK_OK(cudaStreamEndCapture(streams[0], &graph));
  CHECK_OK(cudaGraphInstantiate(&exec, graph));
  for (int round = 0; round < 4; round++) {
    CHECK_OK(cudaGraphLaunch(exec, streams[0]));
    countLeaves<<<1, 1, 0, streams[1]>>>(leaves.data() + 1, 4);
  }
  CHECK((leaves.read() == std::vector{40, 64}));
  CHECK_OK(cudaGraphExecDestroy(exec));
  CHECK_OK(cudaGraphDestroy(graph));
}

int main() {
  checkOrder();
  checkArguments();
  checkStreamsAndGraphs();
#ifdef __CHIP_KERNEL_LANGUAGE
  // Launches that do not fit in the queue fail the program, and are never lost silently.
  flood<<<4, 128>>>(nullptr);
  CHECK(cudaDeviceSynchronize() == cudaErrorLaunchFailure);
#endif
}
#endif
