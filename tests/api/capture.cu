// Stream capture: forks and joins, what can be captured, and what happens to a capture that goes wrong.
#include "check.h"

#include <thread>

__global__ void combine(int *to, const int *from, int factor) { *to = *to * factor + *from; }

namespace {

cudaStream_t first, second;
cudaEvent_t forked, joined;

void begin() { CHECK_OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal)); }

void follow(cudaStream_t follower, cudaStream_t leader, cudaEvent_t event) {
  CHECK_OK(cudaEventRecord(event, leader));
  CHECK_OK(cudaStreamWaitEvent(follower, event, 0));
}

cudaStreamCaptureStatus statusOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  CHECK_OK(cudaStreamIsCapturing(stream, &status));
  return status;
}

/// Ends the capture and launches its graph `times`, in alternating streams. Gives the number of nodes.
size_t replay(int times) {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  size_t nodes = 0;
  CHECK_OK(cudaStreamEndCapture(first, &graph));
  CHECK_OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK_OK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK_OK(cudaGraphDestroy(graph));
  for (int i = 0; i < times; ++i)
    CHECK_OK(cudaGraphLaunch(exec, i % 2 ? first : second));
  CHECK_OK(cudaGraphExecDestroy(exec));
  return nodes;
}

void forksAndJoins() {
  DeviceArray<int> cells(std::vector<int>{1, 0, 0, 0});
  int calls = 0;
  begin();
  follow(second, first, forked);
  CHECK(statusOf(second) == cudaStreamCaptureStatusActive);
  combine<<<1, 1, 0, first>>>(cells + 1, cells, 1);
  combine<<<1, 1, 0, second>>>(cells + 2, cells, 2);
  follow(first, second, joined);
  combine<<<1, 1, 0, first>>>(cells + 3, cells + 2, 1);
  CHECK_OK(cudaLaunchHostFunc(first, [](void *count) { ++*static_cast<int *>(count); }, &calls));
  CHECK(replay(10) == 4 && statusOf(second) == cudaStreamCaptureStatusNone);
  CHECK(cells.read() == std::vector<int>{1, 10, 1023, 2036} && calls == 10);
}

void orderedAllocation() {
  DeviceArray<int> sum(1);
  int *scratch, *pinned;
  CHECK_OK(cudaMallocHost(&pinned, sizeof(int)));
  begin();
  CHECK_OK(cudaMallocAsync(&scratch, sizeof(int), first));
  CHECK_OK(cudaMemsetAsync(scratch, 1, sizeof(int), first));
  combine<<<1, 1, 0, first>>>(sum, scratch, 1);
  CHECK_OK(cudaFreeAsync(scratch, first));
  CHECK_OK(cudaMemcpyAsync(pinned, sum, sizeof(int), cudaMemcpyDeviceToHost, first));
  CHECK(replay(3) == 5 && sum.read()[0] == 0x03030303 && *pinned == 0x03030303);
  CHECK_OK(cudaFreeHost(pinned));
}

void nodesAddedByHand() {
  DeviceArray<int> cells(2);
  cudaGraph_t graph, same;
  CHECK_OK(cudaGraphCreate(&graph, 0));
  CHECK_OK(cudaStreamBeginCaptureToGraph(first, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
  combine<<<1, 1, 0, first>>>(cells, cells + 1, 3);

  cudaStreamCaptureStatus status;
  const cudaGraphNode_t *frontier;
  size_t count = 0;
  CHECK_OK(cudaStreamGetCaptureInfo(first, &status, nullptr, &same, &frontier, nullptr, &count));
  cudaKernelNodeParams captured;
  CHECK(same == graph && count == 1 && !cudaGraphKernelNodeGetParams(*frontier, &captured));
  CHECK(captured.func == (void *)combine && *(int *)captured.kernelParams[2] == 3);

  cudaGraphNode_t fill;
  cudaMemsetParams pattern{cells + 1, 0, 5, 4, 1, 1};
  CHECK_OK(cudaGraphAddMemsetNode(&fill, graph, frontier, 1, &pattern));
  CHECK_OK(cudaStreamUpdateCaptureDependencies(first, &fill, nullptr, 1, cudaStreamSetCaptureDependencies));
  combine<<<1, 1, 0, first>>>(cells, cells + 1, 1);
  CHECK_OK(cudaEventRecordWithFlags(joined, first, cudaEventRecordExternal));
  CHECK(replay(2) == 4);
  CHECK_OK(cudaEventSynchronize(joined));
  CHECK(cells.read()[0] == 25);
}

void aJoinOutlastsItsFrontier() {
  DeviceArray<int> cell(1);
  begin();
  follow(second, first, forked);
  CHECK_OK(cudaMemsetAsync(cell, 1, 4, second));
  follow(first, second, joined);
  cudaStreamCaptureStatus status;
  cudaGraph_t graph;
  cudaGraphNode_t apart;
  CHECK_OK(cudaStreamGetCaptureInfo(first, &status, nullptr, &graph));
  CHECK_OK(cudaGraphAddEmptyNode(&apart, graph, nullptr, 0));
  CHECK_OK(cudaStreamUpdateCaptureDependencies(first, &apart, nullptr, 1, cudaStreamSetCaptureDependencies));
  CHECK(replay(1) == 2 && cell.read()[0] == 0x01010101);
}

void failures() {
  DeviceArray<int> cell(1);
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  CHECK_CODE(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  CHECK_CODE(cudaStreamEndCapture(first, &graph), cudaErrorIllegalState);

  begin();
  CHECK_CODE(cudaStreamIsCapturing(cudaStreamLegacy, &status), cudaErrorStreamCaptureImplicit);
  CHECK_CODE(cudaStreamSynchronize(first), cudaErrorStreamCaptureUnsupported);
  CHECK(statusOf(first) == cudaStreamCaptureStatusInvalidated);
  CHECK_CODE(cudaMemsetAsync(cell, 1, 4, first), cudaErrorStreamCaptureInvalidated);
  CHECK_CODE(cudaStreamEndCapture(first, &graph), cudaErrorStreamCaptureInvalidated);

  begin();
  follow(second, first, forked);
  CHECK_OK(cudaMemsetAsync(cell, 1, 4, second));
  CHECK_CODE(cudaStreamEndCapture(first, &graph), cudaErrorStreamCaptureUnjoined);

  begin();
  std::thread([&] { CHECK_CODE(cudaStreamEndCapture(first, &graph), cudaErrorStreamCaptureWrongThread); }).join();

  CHECK(statusOf(first) == cudaStreamCaptureStatusNone);
  (void)cudaGetLastError();
  CHECK(cell.read()[0] == 0);
}

/// Whether `call` fails during a capture, which it must then also have invalidated.
template <class Call> bool isRefused(Call call, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph;
  CHECK_OK(cudaStreamBeginCapture(first, mode));
  cudaError_t code = call();
  CHECK(!code || code == cudaErrorStreamCaptureUnsupported);
  CHECK_CODE(cudaStreamEndCapture(first, &graph), code ? cudaErrorStreamCaptureInvalidated : cudaSuccess);
  (void)cudaGetLastError();
  return code;
}

void unsafeCalls() {
  DeviceArray<int> cell(1);
  void *memory;
  cudaArray_t array;
  auto format = cudaCreateChannelDesc<int>();
  cudaEvent_t event;
  cudaGraph_t empty;
  cudaGraphExec_t exec;
  CHECK_OK(cudaGraphCreate(&empty, 0));
  CHECK(!isRefused([&] { return cudaEventCreate(&event); }));
  CHECK(!isRefused([&] { return cudaMemsetAsync(cell, 0, 4, second); }));
  CHECK(!isRefused([&] { return cudaEventRecord(event, second); }));
  CHECK(isRefused([&] { return cudaMallocHost(&memory, 4); }));
  CHECK(isRefused([&] { return cudaMallocArray(&array, &format, 4); }));
  CHECK(isRefused([&] { return cudaMallocAsync(&memory, 4, second); }));
  CHECK(isRefused([&] { return cudaFree(cell); }));
  CHECK(isRefused([&] { return cudaStreamSynchronize(second); }));
  CHECK(isRefused([&] { return cudaEventQuery(event); }));
  CHECK(isRefused([&] { return cudaGraphInstantiate(&exec, empty, 0); }));

  constexpr auto global = cudaStreamCaptureModeGlobal, local = cudaStreamCaptureModeThreadLocal,
                 relaxed = cudaStreamCaptureModeRelaxed;
  for (auto ofCapture : {global, local, relaxed})
    for (auto ofThread : {global, local, relaxed}) {
      cudaError_t code = cudaSuccess;
      auto allocate = [&] {
        cudaStreamCaptureMode mode = ofThread;
        CHECK(!cudaThreadExchangeStreamCaptureMode(&mode) && mode == global);
        code = cudaMalloc(&memory, 4);
        CHECK(!cudaThreadExchangeStreamCaptureMode(&mode) && mode == ofThread);
        return code;
      };
      CHECK(isRefused(allocate, ofCapture) == (ofCapture != relaxed && ofThread != relaxed));
      CHECK(isRefused([&] { return std::thread(allocate).join(), code; }, ofCapture) ==
            (ofCapture == global && ofThread == global));
    }
}

} // namespace

int main() {
  CHECK_OK(cudaStreamCreate(&first));
  CHECK_OK(cudaStreamCreate(&second));
  CHECK_OK(cudaEventCreate(&forked));
  CHECK_OK(cudaEventCreate(&joined));
  forksAndJoins();
  orderedAllocation();
  nodesAddedByHand();
  aJoinOutlastsItsFrontier();
  failures();
  unsafeCalls();
}
