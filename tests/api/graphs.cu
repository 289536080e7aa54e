// Graphs that are built node by node: their structure, each kind of node, copies of them, and updates.
#include "check.h"

#include <fstream>
#include <sstream>
#include <string>
#include <unistd.h>

__device__ int variable[2];

/// Appends a decimal digit, so that the result shows the order of the nodes.
__global__ void append(int *number, int digit) { *number = *number * 10 + digit; }

namespace {

struct Append {
  Append(int *number, int digit) : number(number), digit(digit) {
    parameters.func = (void *)append;
    parameters.gridDim = parameters.blockDim = dim3(1);
    parameters.kernelParams = arguments;
  }
  operator const cudaKernelNodeParams *() const { return &parameters; }

  int *number;
  int digit;
  void *arguments[2] = {&number, &digit};
  cudaKernelNodeParams parameters{};
};

cudaGraph_t newGraph() {
  cudaGraph_t graph;
  CHECK_OK(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphNode_t addAppend(cudaGraph_t graph, int *number, int digit, std::vector<cudaGraphNode_t> after = {}) {
  cudaGraphNode_t node;
  CHECK_OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), Append(number, digit)));
  return node;
}

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec;
  CHECK_OK(cudaGraphInstantiateWithFlags(&exec, graph, flags));
  return exec;
}

/// What one launch leaves in `number`, from 0.
int run(cudaGraphExec_t exec, const DeviceArray<int> &number) {
  (void)cudaGetLastError();
  CHECK_OK(cudaMemset(number, 0, sizeof(int)));
  CHECK_OK(cudaGraphLaunch(exec, nullptr));
  return number.read()[0];
}

int run(cudaGraph_t graph, const DeviceArray<int> &number) {
  cudaGraphExec_t exec = instantiate(graph);
  int result = run(exec, number);
  CHECK_OK(cudaGraphExecDestroy(exec));
  return result;
}

void structure() {
  DeviceArray<int> number(1);
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t last = addAppend(graph, number, 3), first = addAppend(graph, number, 1), gate, found[4], ends[4];
  cudaGraphNode_t middle = addAppend(graph, number, 2, {first});
  CHECK_OK(cudaGraphAddEmptyNode(&gate, graph, &middle, 1));
  CHECK_OK(cudaGraphAddDependencies(graph, &gate, &last, nullptr, 1));
  CHECK_CODE(cudaGraphAddDependencies(graph, &gate, &last, nullptr, 1), cudaErrorInvalidValue);
  CHECK(run(graph, number) == 123);

  size_t count = 0;
  CHECK_OK(cudaGraphGetNodes(graph, nullptr, &count));
  CHECK(count == 4);
  CHECK_OK(cudaGraphGetEdges(graph, found, ends, nullptr, &count));
  CHECK(count == 3 && !found[3]);
  CHECK_OK(cudaGraphGetRootNodes(graph, found, &count));
  CHECK(count == 1 && found[0] == first);
  CHECK_OK(cudaGraphNodeGetDependencies(last, found, nullptr, &count));
  CHECK(count == 1 && found[0] == gate);
  CHECK_OK(cudaGraphNodeGetDependentNodes(first, found, nullptr, &count));
  CHECK(count == 1 && found[0] == middle);
  cudaGraphNodeType type;
  CHECK_OK(cudaGraphNodeGetType(gate, &type));
  CHECK(type == cudaGraphNodeTypeEmpty);

  cudaGraph_t clone;
  CHECK_OK(cudaGraphClone(&clone, graph));
  CHECK_OK(cudaGraphNodeFindInClone(found, middle, clone));
  CHECK_OK(cudaGraphKernelNodeSetParams(found[0], Append(number, 7)));
  CHECK(run(clone, number) == 173 && run(graph, number) == 123);

  cudaGraphExec_t cyclic;
  CHECK_OK(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  CHECK_CODE(cudaGraphInstantiate(&cyclic, graph, 0), cudaErrorInvalidValue);
  CHECK_OK(cudaGraphRemoveDependencies(graph, &gate, &last, nullptr, 1));
  CHECK(run(graph, number) == 312);
  CHECK_OK(cudaGraphDestroyNode(middle));
  CHECK(run(graph, number) == 31);

  char path[] = "/tmp/graph-XXXXXX";
  close(mkstemp(path));
  CHECK_OK(cudaGraphDebugDotPrint(graph, path, cudaGraphDebugDotFlagsVerbose));
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  unlink(path);
  CHECK(text.str().find("digraph") == 0 && text.str().find("append") != std::string::npos);
  CHECK_CODE(cudaGraphDebugDotPrint(graph, (path + std::string("/none")).c_str(), 0), cudaErrorOperatingSystem);
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaGraphDestroy(clone));
}

void updates() {
  DeviceArray<int> number(1);
  auto chain = [&](int a, int b, cudaGraphNode_t *second = nullptr) {
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node = addAppend(graph, number, b, {addAppend(graph, number, a)});
    if (second)
      *second = node;
    return graph;
  };
  cudaGraphNode_t node;
  cudaGraph_t graph = chain(1, 2, &node);
  cudaGraphExec_t exec;
  cudaGraphInstantiateParams how{};
  CHECK_OK(cudaGraphInstantiateWithParams(&exec, graph, &how));
  CHECK(how.result_out == cudaGraphInstantiateSuccess);
  CHECK_OK(cudaGraphUpload(exec, nullptr));
  // Often enough for the launches to be replayed from a recording.
  for (int i = 0; i < 20; ++i)
    CHECK(run(exec, number) == 12);
  CHECK_OK(cudaGraphExecKernelNodeSetParams(exec, node, Append(number, 5)));
  CHECK(run(exec, number) == 15);

  cudaKernelNodeParams read;
  CHECK_OK(cudaGraphKernelNodeGetParams(node, &read));
  CHECK(read.func == (void *)append && *(int *)read.kernelParams[1] == 2);

  unsigned enabled = 1;
  CHECK_OK(cudaGraphNodeSetEnabled(exec, node, 0));
  CHECK_OK(cudaGraphNodeGetEnabled(exec, node, &enabled));
  CHECK(!enabled && run(exec, number) == 1);
  CHECK_OK(cudaGraphNodeSetEnabled(exec, node, 1));

  cudaGraphExecUpdateResultInfo info;
  CHECK_OK(cudaGraphExecUpdate(exec, chain(8, 9), &info));
  CHECK(run(exec, number) == 89);
  CHECK_CODE(cudaGraphExecUpdate(exec, newGraph(), &info), cudaErrorGraphExecUpdateFailure);
  CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged && run(exec, number) == 89);

  cudaGraph_t outer = newGraph(), inner;
  cudaGraphNode_t child, before = addAppend(outer, number, 4);
  CHECK_OK(cudaGraphAddChildGraphNode(&child, outer, &before, 1, graph));
  cudaGraphNode_t after = addAppend(outer, number, 6, {child});
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaGraphChildGraphNodeGetGraph(child, &inner));
  size_t innerNodes = 0;
  CHECK(!cudaGraphGetNodes(inner, nullptr, &innerNodes) && innerNodes == 2 && inner != graph);
  exec = instantiate(outer);
  CHECK(run(exec, number) == 4126);
  CHECK_OK(cudaGraphExecChildGraphNodeSetParams(exec, child, chain(3, 3)));
  CHECK(run(exec, number) == 4336);

  cudaKernelNodeAttrValue value{};
  value.cooperative = 1;
  CHECK_OK(cudaGraphKernelNodeSetAttribute(before, cudaKernelNodeAttributeCooperative, &value));
  CHECK_OK(cudaGraphKernelNodeGetAttribute(before, cudaKernelNodeAttributeCooperative, &(value = {})));
  CHECK(value.cooperative == 1 && run(outer, number) == 4126);
  CHECK_OK(cudaGraphKernelNodeCopyAttributes(before, after));
}

void copiesAndFills() {
  DeviceArray<int> number(1), cells(4);
  int given[] = {1, 2, 3}, taken[2] = {};
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t fill, in, across, out, box;
  cudaMemsetParams pattern{cells, 0, 9, 4, 4, 1}, readPattern;
  CHECK_OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern));
  CHECK_OK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, &fill, 1, variable, given, 4, 4, cudaMemcpyHostToDevice));
  CHECK_OK(cudaGraphAddMemcpyNodeFromSymbol(&across, graph, &in, 1, cells, variable, 4, 4, cudaMemcpyDeviceToDevice));
  CHECK_OK(cudaGraphAddMemcpyNode1D(&out, graph, &across, 1, taken, cells, 8, cudaMemcpyDeviceToHost));
  cudaMemcpy3DParms copy{}, readCopy;
  copy.srcPtr = make_cudaPitchedPtr(cells, 16, 16, 1);
  copy.dstPtr = make_cudaPitchedPtr(number, 4, 4, 1);
  copy.extent = make_cudaExtent(4, 1, 1);
  copy.kind = cudaMemcpyDeviceToDevice;
  CHECK_OK(cudaGraphAddMemcpyNode(&box, graph, &out, 1, &copy));
  cudaGraphExec_t exec = instantiate(graph);
  given[0] = 5; // A copy reads its source when it runs.
  CHECK(run(exec, number) == 5 && taken[0] == 5 && taken[1] == 9);
  CHECK_OK(cudaGraphMemsetNodeGetParams(fill, &readPattern));
  CHECK_OK(cudaGraphMemcpyNodeGetParams(box, &readCopy));
  CHECK(readPattern.value == 9 && readPattern.width == 4 && readCopy.srcPtr.pitch == 16);

  pattern.value = 8;
  copy.srcPos.x = 12;
  CHECK_OK(cudaGraphExecMemsetNodeSetParams(exec, fill, &pattern));
  CHECK_OK(cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, variable, given + 1, 4, 0, cudaMemcpyHostToDevice));
  CHECK_OK(
      cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, across, cells + 2, variable, 4, 0, cudaMemcpyDeviceToDevice));
  CHECK_OK(cudaGraphExecMemcpyNodeSetParams1D(exec, out, taken, cells + 1, 8, cudaMemcpyDeviceToHost));
  CHECK_OK(cudaGraphExecMemcpyNodeSetParams(exec, box, &copy));
  CHECK_CODE(cudaGraphExecMemcpyNodeSetParams1D(exec, out, cells, taken, 8, cudaMemcpyHostToDevice),
             cudaErrorInvalidValue);
  CHECK(run(exec, number) == 8 && taken[0] == 8 && taken[1] == 2);

  pattern.value = 7;
  CHECK_OK(cudaGraphMemsetNodeSetParams(fill, &pattern));
  CHECK_OK(cudaGraphMemcpyNodeSetParamsToSymbol(in, variable, given + 2, 4, 0, cudaMemcpyHostToDevice));
  CHECK_OK(cudaGraphMemcpyNodeSetParamsFromSymbol(across, cells + 2, variable, 4, 0, cudaMemcpyDeviceToDevice));
  CHECK_OK(cudaGraphMemcpyNodeSetParams1D(out, taken, cells + 1, 8, cudaMemcpyDeviceToHost));
  CHECK_OK(cudaGraphMemcpyNodeSetParams(box, &copy));
  CHECK(run(graph, number) == 7 && taken[0] == 7 && taken[1] == 3);
  CHECK_CODE(cudaGraphMemsetNodeSetParams(box, &pattern), cudaErrorInvalidValue);
}

void increment(void *count) { ++*static_cast<int *>(count); }

void hostCallsAndEvents() {
  DeviceArray<int> number(1);
  int counts[4] = {};
  cudaEvent_t events[3], read;
  for (cudaEvent_t &event : events)
    CHECK_OK(cudaEventCreate(&event));
  cudaGraph_t graph = newGraph();
  cudaGraphNode_t wait, host, record, generic;
  cudaHostNodeParams call{increment, counts};
  CHECK_OK(cudaGraphAddEventWaitNode(&wait, graph, nullptr, 0, events[0]));
  CHECK_OK(cudaGraphAddHostNode(&host, graph, &wait, 1, &call));
  CHECK_OK(cudaGraphAddEventRecordNode(&record, graph, &host, 1, events[0]));
  CHECK_OK(cudaGraphEventWaitNodeSetEvent(wait, events[2]));
  CHECK_OK(cudaGraphEventRecordNodeSetEvent(record, events[1]));
  CHECK(!cudaGraphEventWaitNodeGetEvent(wait, &read) && read == events[2]);
  CHECK(!cudaGraphEventRecordNodeGetEvent(record, &read) && read == events[1]);
  call.userData = counts + 1;
  CHECK_OK(cudaGraphHostNodeSetParams(host, &call));
  CHECK(!cudaGraphHostNodeGetParams(host, &(call = {})) && call.fn == increment && call.userData == counts + 1);

  cudaGraphExec_t exec = instantiate(graph);
  CHECK_OK(cudaGraphLaunch(exec, nullptr));
  CHECK_OK(cudaEventSynchronize(events[1]));
  CHECK(counts[1] == 1);

  // The wait node holds the host node back until another stream has got to the event.
  cudaStream_t slow;
  CHECK_OK(cudaStreamCreateWithFlags(&slow, cudaStreamNonBlocking));
  CHECK_OK(cudaLaunchHostFunc(slow, [](void *count) { usleep(20000), *static_cast<int *>(count) = 10; }, counts + 2));
  CHECK_OK(cudaEventRecord(events[1], slow));
  call.userData = counts + 2;
  CHECK_OK(cudaGraphExecHostNodeSetParams(exec, host, &call));
  CHECK_OK(cudaGraphExecEventWaitNodeSetEvent(exec, wait, events[1]));
  CHECK_OK(cudaGraphExecEventRecordNodeSetEvent(exec, record, events[0]));
  CHECK_OK(cudaGraphLaunch(exec, nullptr));
  CHECK_OK(cudaEventSynchronize(events[0]));
  CHECK(counts[2] == 11);

  cudaGraphNodeParams any{};
  any.type = cudaGraphNodeTypeHost;
  any.host = {increment, counts};
  graph = newGraph();
  CHECK_OK(cudaGraphAddNode(&generic, graph, nullptr, nullptr, 0, &any));
  exec = instantiate(graph);
  any.host.userData = counts + 3;
  CHECK_OK(cudaGraphNodeSetParams(generic, &any));
  CHECK_OK(cudaGraphExecNodeSetParams(exec, generic, &any));
  run(exec, number), run(graph, number);
  CHECK(counts[0] == 0 && counts[3] == 2);
}

size_t graphMemory(cudaGraphMemAttributeType attribute) {
  size_t bytes = 1;
  CHECK_OK(cudaDeviceGetGraphMemAttribute(0, attribute, &bytes));
  return bytes;
}

void memoryNodes() {
  DeviceArray<int> number(1);
  cudaMemAllocNodeParams wanted{}, read;
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location = {cudaMemLocationTypeDevice, 0};
  wanted.bytesize = 4096;
  cudaGraph_t allocating = newGraph(), freeing = newGraph();
  cudaGraphNode_t allocate, fill, copy, release;
  CHECK_OK(cudaGraphAddMemAllocNode(&allocate, allocating, nullptr, 0, &wanted));
  cudaMemsetParams pattern{wanted.dptr, 0, 42, 4, 1, 1};
  CHECK_OK(cudaGraphAddMemsetNode(&fill, allocating, &allocate, 1, &pattern));
  CHECK_OK(cudaGraphAddMemcpyNode1D(&copy, freeing, nullptr, 0, number, wanted.dptr, 4, cudaMemcpyDeviceToDevice));
  CHECK_OK(cudaGraphAddMemFreeNode(&release, freeing, &copy, 1, wanted.dptr));
  void *freed = nullptr;
  CHECK_OK(cudaGraphMemAllocNodeGetParams(allocate, &read));
  CHECK_OK(cudaGraphMemFreeNodeGetParams(release, &freed));
  CHECK(read.bytesize == 4096 && read.dptr == wanted.dptr && freed == wanted.dptr);

  cudaGraphExec_t exec = instantiate(allocating);
  run(exec, number);
  CHECK(graphMemory(cudaGraphMemAttrUsedMemCurrent) >= 4096);
  CHECK_CODE(cudaGraphLaunch(exec, nullptr), cudaErrorInvalidValue);
  CHECK(run(freeing, number) == 42);
  run(exec, number);
  CHECK_OK(cudaFree(wanted.dptr));
  CHECK_OK(cudaGraphExecDestroy(exec));

  unsigned long long flags = 0;
  exec = instantiate(allocating, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  CHECK(!cudaGraphExecGetFlags(exec, &flags) && flags == cudaGraphInstantiateFlagAutoFreeOnLaunch);
  run(exec, number), run(exec, number);
  CHECK_OK(cudaFreeAsync(wanted.dptr, nullptr));
  CHECK_OK(cudaGraphExecDestroy(exec));
  CHECK_OK(cudaGraphDestroy(allocating));
  CHECK_OK(cudaGraphDestroy(freeing));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_OK(cudaDeviceGraphMemTrim(0));
  size_t zero = 0;
  CHECK_OK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  CHECK(!graphMemory(cudaGraphMemAttrReservedMemCurrent) && !graphMemory(cudaGraphMemAttrUsedMemHigh));
}

void userObjects() {
  static volatile int destroyed = 0;
  cudaUserObject_t object;
  CHECK_OK(cudaUserObjectCreate(
      &object, nullptr, [](void *) { destroyed = destroyed + 1; }, 1, cudaUserObjectNoDestructorSync));
  CHECK_OK(cudaUserObjectRetain(object, 2));
  cudaGraph_t graph = newGraph();
  CHECK_OK(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
  CHECK_OK(cudaUserObjectRelease(object));
  CHECK_OK(cudaGraphReleaseUserObject(graph, object));
  cudaGraphExec_t exec = instantiate(graph);
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK(!destroyed);
  CHECK_OK(cudaGraphExecDestroy(exec));
  // CUDA destroys it on a thread of its own.
  for (int waits = 0; !destroyed && waits < 1000; ++waits)
    usleep(1000);
  CHECK(destroyed == 1);
}

} // namespace

int main() {
  structure();
  updates();
  copiesAndFills();
  hostCallsAndEvents();
  memoryNodes();
  userObjects();
}
