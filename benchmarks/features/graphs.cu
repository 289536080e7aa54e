// Graphs of other shapes than a chain, and what changes them.
#include "Feature.h"

namespace {

__global__ void add(int *total, int amount) { atomicAdd(total, amount); }

/// Captured from a stream that forks into four, with `width` launches in all.
struct Fan {
  explicit Fan(const Case &run) : width(run.count(4, 1000)) {
    cudaStream_t streams[4];
    cudaEvent_t event;
    for (cudaStream_t &stream : streams)
      CHECK_OK(cudaStreamCreate(&stream));
    CHECK_OK(cudaEventCreate(&event));
    auto follow = [&](cudaStream_t follower, cudaStream_t leader) {
      CHECK_OK(cudaEventRecord(event, leader));
      CHECK_OK(cudaStreamWaitEvent(follower, event));
    };
    CHECK_OK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    for (cudaStream_t stream : streams)
      follow(stream, streams[0]);
    for (int i = 0; i < width; i++)
      add<<<1, 1, 0, streams[i % 4]>>>(total, 1);
    for (cudaStream_t stream : streams)
      follow(streams[0], stream);
    CHECK_OK(cudaStreamEndCapture(streams[0], &graph));
    CHECK_OK(cudaGraphInstantiate(&exec, graph));
    for (cudaStream_t stream : streams)
      CHECK_OK(cudaStreamDestroy(stream));
    CHECK_OK(cudaEventDestroy(event));
  }
  ~Fan() {
    CHECK(total.read()[0] == expected);
    CHECK_OK(cudaGraphExecDestroy(exec));
    CHECK_OK(cudaGraphDestroy(graph));
  }

  void launch(cudaGraphExec_t which) {
    CHECK_OK(cudaGraphLaunch(which, nullptr));
    expected += width;
  }

  int width, expected = 0;
  DeviceArray<int> total{1};
  cudaGraph_t graph;
  cudaGraphExec_t exec;
};

} // namespace

FEATURE(graph_with_forks) {
  Fan fan(run);
  run.time([&] { fan.launch(fan.exec); });
}

FEATURE(graph_clone) {
  Fan fan(run);
  run.time([&] {
    cudaGraph_t clone;
    CHECK_OK(cudaGraphClone(&clone, fan.graph));
    CHECK_OK(cudaGraphDestroy(clone));
  });
}

FEATURE(graph_update_and_launch) {
  Fan fan(run);
  run.time([&] {
    cudaGraphExecUpdateResultInfo result;
    CHECK_OK(cudaGraphExecUpdate(fan.exec, fan.graph, &result));
    fan.launch(fan.exec);
  });
}

FEATURE(graph_set_node_and_launch) {
  Fan fan(run);
  cudaGraphNode_t node;
  size_t count = 1;
  cudaKernelNodeParams parameters;
  CHECK_OK(cudaGraphGetNodes(fan.graph, &node, &count));
  CHECK_OK(cudaGraphKernelNodeGetParams(node, &parameters));
  int *total = fan.total, amount = 0;
  void *arguments[] = {&total, &amount};
  parameters.kernelParams = arguments;
  run.time([&] {
    amount = (amount + 1) % 7;
    CHECK_OK(cudaGraphExecKernelNodeSetParams(fan.exec, node, &parameters));
    fan.launch(fan.exec);
    fan.expected += amount - 1;
  });
}

FEATURE(graph_of_every_node) {
  Fan fan(run);
  DeviceArray<int> cells(2);
  cudaGraph_t outer;
  cudaGraphNode_t child, fill, copy, host;
  cudaMemsetParams pattern{cells, 0, 9, 4, 1, 1};
  cudaHostNodeParams call{[](void *) {}, nullptr};
  cudaGraphExec_t exec;
  CHECK_OK(cudaGraphCreate(&outer, 0));
  CHECK_OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, fan.graph));
  CHECK_OK(cudaGraphAddMemsetNode(&fill, outer, &child, 1, &pattern));
  CHECK_OK(cudaGraphAddMemcpyNode1D(&copy, outer, &fill, 1, cells + 1, cells, 4, cudaMemcpyDeviceToDevice));
  CHECK_OK(cudaGraphAddHostNode(&host, outer, &copy, 1, &call));
  CHECK_OK(cudaGraphInstantiate(&exec, outer));
  run.time([&] { fan.launch(exec); });
  CHECK(cells.read()[1] == 9);
  CHECK_OK(cudaGraphExecDestroy(exec));
  CHECK_OK(cudaGraphDestroy(outer));
}

FEATURE(graph_dot) {
  Fan fan(run);
  run.time([&] { CHECK_OK(cudaGraphDebugDotPrint(fan.graph, "/dev/null", cudaGraphDebugDotFlagsVerbose)); });
}
