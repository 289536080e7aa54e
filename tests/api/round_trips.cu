// A value that goes from the device to the host and back, in a stream or a graph, is never read early.
#include "check.h"

__global__ void increment(int *values) { values[blockIdx.x]++; }

void checkTrips(int *host, int count, bool asGraph) {
  const int trips = 20;
  DeviceArray<int> first(count), second(count);
  int *from = first, *to = second;
  cudaStream_t stream;
  CHECK_OK(cudaStreamCreate(&stream));
  if (asGraph)
    CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int trip = 0; trip < trips; trip++, std::swap(from, to)) {
    increment<<<count, 1, 0, stream>>>(from);
    CHECK_OK(cudaMemcpyAsync(host, from, count * sizeof(int), cudaMemcpyDeviceToHost, stream));
    CHECK_OK(cudaMemcpyAsync(to, host, count * sizeof(int), cudaMemcpyHostToDevice, stream));
  }
  if (asGraph) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    CHECK_OK(cudaStreamEndCapture(stream, &graph));
    CHECK_OK(cudaGraphInstantiateWithFlags(&exec, graph, 0));
    CHECK_OK(cudaGraphLaunch(exec, stream));
  }
  CHECK(first.read() == std::vector<int>(count, trips));
}

void checkCopyWithinHostMemory(int *pinned) {
  DeviceArray<int> counts(1 << 15);
  for (int round = 1; round <= 20; round++) {
    increment<<<1 << 15, 1>>>(counts);
    CHECK_OK(cudaMemcpyAsync(pinned, counts, sizeof(int), cudaMemcpyDeviceToHost));
    CHECK_OK(cudaMemcpyAsync(pinned + 1, pinned, sizeof(int), cudaMemcpyHostToHost));
    CHECK(pinned[1] == round);
  }
}

int main() {
  const int most = 1 << 15;
  std::vector<int> pageable(most), registered(most);
  CHECK_OK(cudaHostRegister(registered.data(), most * sizeof(int), 0));
  int *pinned;
  CHECK_OK(cudaMallocHost(&pinned, most * sizeof(int)));
  for (int *host : {pageable.data(), registered.data(), pinned})
    for (int count : {1, most})
      for (bool asGraph : {false, true})
        checkTrips(host, count, asGraph);
  checkCopyWithinHostMemory(pinned);
  CHECK_OK(cudaHostUnregister(registered.data()));
}
