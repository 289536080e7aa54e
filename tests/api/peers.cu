// Two devices in one process. PoCL offers a second one if it is asked to.
// PROFILES: pocl addresses
#include "check.h"

__device__ int own = 1;

__global__ void accumulate(int *word) { *word = *word * 10 + own; }

int main() {
  setenv("POCL_DEVICES", "cpu cpu", 1);
  int count = 0, *words[2], result = 0;
  CHECK_OK(cudaGetDeviceCount(&count));
  CHECK(count >= 2);
  cudaStream_t streams[2];
  cudaEvent_t done[2];
  for (int device = 0; device < 2; device++) {
    CHECK_OK(cudaSetDevice(device));
    CHECK_OK(cudaMalloc(&words[device], sizeof(int)));
    CHECK_OK(cudaStreamCreate(&streams[device]));
    CHECK_OK(cudaEventCreate(&done[device]));
    CHECK_OK(cudaMemset(words[device], 0, sizeof(int)));
    CHECK_OK(cudaEventRecord(done[device]));
  }
  int two = 2;
  CHECK_OK(cudaMemcpyToSymbol(own, &two, sizeof two));
  for (int turn = 0; turn < 6; turn++) {
    int device = turn % 2, other = 1 - device;
    CHECK_OK(cudaSetDevice(device));
    CHECK_OK(cudaStreamWaitEvent(streams[device], done[other]));
    CHECK_OK(cudaMemcpyPeerAsync(words[device], device, words[other], other, sizeof(int), streams[device]));
    accumulate<<<1, 1, 0, streams[device]>>>(words[device]);
    CHECK_OK(cudaEventRecord(done[device], streams[device]));
  }
  CHECK_CODE(cudaEventRecord(done[0], streams[1]), cudaErrorInvalidResourceHandle);
  cudaGraph_t graph;
  cudaGraphNode_t record;
  cudaGraphExec_t exec;
  CHECK_OK(cudaGraphCreate(&graph, 0));
  CHECK_OK(cudaGraphAddEventRecordNode(&record, graph, nullptr, 0, done[0]));
  CHECK_OK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK_OK(cudaGraphLaunch(exec, streams[1]));
  CHECK_OK(cudaEventSynchronize(done[0]));
  CHECK_OK(cudaSetDevice(0));
  CHECK_OK(cudaMemcpyPeer(words[0], 0, words[1], 1, sizeof(int)));

  CHECK_OK(cudaSetDevice(1));
  CHECK_OK(cudaDeviceReset());
  CHECK_OK(cudaMemcpyFromSymbol(&result, own, sizeof result));
  CHECK(result == 1);
  CHECK_OK(cudaMemcpy(&result, words[0], sizeof result, cudaMemcpyDefault));
  CHECK(result == 121212);
}
