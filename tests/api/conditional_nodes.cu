// Graph nodes that run if, or while, a kernel says so.
#include "check.h"

__global__ void add(int *total, int amount) { *total += amount; }
__global__ void choose(cudaGraphConditionalHandle handle, const int *value, int modulus) {
  cudaGraphSetConditional(handle, *value % modulus);
}

cudaGraph_t *addConditional(cudaGraph_t graph, cudaGraphConditionalHandle handle, int kind, unsigned size,
                            cudaError_t expected = cudaSuccess) {
  std::vector<cudaGraphNode_t> earlier(8);
  size_t count = earlier.size();
  CHECK_OK(cudaGraphGetNodes(graph, earlier.data(), &count));
  cudaGraphNodeParams parameters = {};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional = {handle, static_cast<cudaGraphConditionalNodeType>(kind), size, nullptr};
  cudaGraphNode_t node;
  CHECK(cudaGraphAddNode(&node, graph, earlier.data(), nullptr, count, &parameters) == expected);
  return parameters.conditional.phGraph_out;
}

template <class Launches> void fill(cudaGraph_t graph, Launches launches) {
  CHECK_OK(cudaStreamBeginCaptureToGraph(cudaStreamPerThread, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  launches(cudaStreamPerThread);
  CHECK_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
}

// do { ++round; if (round % 2) odd += 1; else even += 1; switch (round % 4) { case i < 3: cases += 10^i; } }
// while (round % 7);
int main() {
  DeviceArray<int> counters(std::vector(4, 0));
  int *round = counters.data(), *odd = round + 1, *cases = round + 3;
  cudaGraph_t graph, clone;
  cudaGraphConditionalHandle again, parity, which;
  CHECK_OK(cudaGraphCreate(&graph, 0));
  CHECK_OK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
  addConditional(graph, again, cudaGraphCondTypeWhile, 2, cudaErrorInvalidValue);
  cudaGraph_t loop = addConditional(graph, again, cudaGraphCondTypeWhile, 1)[0];
  CHECK_OK(cudaGraphConditionalHandleCreate(&parity, loop));
  CHECK_OK(cudaGraphConditionalHandleCreate(&which, loop));
  fill(loop, [&](cudaStream_t stream) {
    add<<<1, 1, 0, stream>>>(round, 1);
    choose<<<1, 1, 0, stream>>>(parity, round, 2);
    choose<<<1, 1, 0, stream>>>(which, round, 4);
    choose<<<1, 1, 0, stream>>>(again, round, 7);
  });
  cudaGraph_t *branches = addConditional(loop, parity, cudaGraphCondTypeIf, 2);
  for (int i = 0; i < 2; i++)
    fill(branches[i], [&](cudaStream_t stream) { add<<<1, 1, 0, stream>>>(odd + i, 1); });
  branches = addConditional(loop, which, cudaGraphCondTypeSwitch, 3);
  for (int i = 0, amount = 1; i < 3; i++, amount *= 10)
    fill(branches[i], [&](cudaStream_t stream) { add<<<1, 1, 0, stream>>>(cases, amount); });
  CHECK(cudaGraphClone(&clone, graph) == cudaErrorNotSupported);
  CHECK(cudaGetLastError() == cudaErrorNotSupported);

  cudaGraphExec_t exec;
  CHECK_OK(cudaGraphInstantiate(&exec, graph));
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaGraphLaunch(exec, nullptr));
  CHECK((counters.read() == std::vector{7, 4, 3, 221}));
  CHECK_OK(cudaGraphLaunch(exec, nullptr));
  CHECK_OK(cudaGraphExecDestroy(exec));
  CHECK((counters.read() == std::vector{14, 7, 7, 443}));
}
