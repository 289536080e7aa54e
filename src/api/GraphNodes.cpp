// Adding nodes to graphs, and reading and changing their parameters.
#include "api/BoxCopies.h"
#include "api/HostCall.h"
#include "api/NodeWork.h"
#include "core/Event.h"
#include "core/graph/Memory.h"

namespace chip::api {

namespace {

/// Checks a new node's place before its work is made, which may allocate.
class Place {
public:
  Place(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count)
      : result(pointee(node)), graph(Graph::of(graph)), dependencies(nodesOf(dependencies, count)) {}
  void add(Work work) { result = handleOf(graph.add(std::move(work), dependencies)); }

private:
  hipGraphNode_t &result;
  Graph &graph;
  std::vector<Node *> dependencies;
};

void set(hipGraphNode_t node, Work work) { Node::of(node).setWork(std::move(work)); }
void set(hipGraphExec_t exec, hipGraphNode_t node, Work work) {
  executableOf(exec).setWork(Node::of(node), std::move(work));
}

/// What a kernel node keeps for the API alone.
struct KernelNotes {
  hipAccessPolicyWindow window{};
  int priority = 0;
  std::vector<void *> arguments;
};

KernelNotes &notesOf(hipGraphNode_t node) {
  commandOf<LaunchCommand>(node);
  std::any &hints = Node::of(node).hints;
  return hints.has_value() ? std::any_cast<KernelNotes &>(hints) : hints.emplace<KernelNotes>();
}

hipEvent_t eventHandle(const Event &event) { return static_cast<hipEvent_t>(event.handle); }

} // namespace

// Most kinds of node have three calls that differ only in where the work goes.
#define CHIP_NODE_CALLS(Add, Set, ExecSet, work, ...)                                                                  \
  void Add(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count, __VA_ARGS__) {    \
    Place(node, graph, dependencies, count).add(work);                                                                 \
  }                                                                                                                    \
  void Set(hipGraphNode_t node, __VA_ARGS__) { set(node, work); }                                                      \
  void ExecSet(hipGraphExec_t exec, hipGraphNode_t node, __VA_ARGS__) { set(exec, node, work); }

// clang-format off
CHIP_NODE_CALLS(GraphAddNode, GraphNodeSetParams, GraphExecNodeSetParams,
                workOf(pointee(parameters)), hipGraphNodeParams *parameters)
CHIP_NODE_CALLS(GraphAddKernelNode, GraphKernelNodeSetParams, GraphExecKernelNodeSetParams,
                workOf(pointee(parameters)), const hipKernelNodeParams *parameters)
CHIP_NODE_CALLS(GraphAddMemcpyNode, GraphMemcpyNodeSetParams, GraphExecMemcpyNodeSetParams,
                workOf(pointee(parameters)), const hipMemcpy3DParms *parameters)
CHIP_NODE_CALLS(GraphAddMemsetNode, GraphMemsetNodeSetParams, GraphExecMemsetNodeSetParams,
                workOf(pointee(parameters)), const hipMemsetParams *parameters)
CHIP_NODE_CALLS(GraphAddHostNode, GraphHostNodeSetParams, GraphExecHostNodeSetParams,
                workOf(pointee(parameters)), const hipHostNodeParams *parameters)
CHIP_NODE_CALLS(GraphAddMemcpyNode1D, GraphMemcpyNodeSetParams1D, GraphExecMemcpyNodeSetParams1D,
                copying(to, from, bytes, kind), void *to, const void *from, size_t bytes, hipMemcpyKind kind)
CHIP_NODE_CALLS(GraphAddMemcpyNodeToSymbol, GraphMemcpyNodeSetParamsToSymbol, GraphExecMemcpyNodeSetParamsToSymbol,
                copyingToSymbol(symbol.address, from, bytes, offset, kind),
                hipNodeSymbol symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind)
CHIP_NODE_CALLS(GraphAddMemcpyNodeFromSymbol, GraphMemcpyNodeSetParamsFromSymbol,
                GraphExecMemcpyNodeSetParamsFromSymbol, copyingFromSymbol(to, symbol.address, bytes, offset, kind),
                void *to, hipNodeSymbol symbol, size_t bytes, size_t offset, hipMemcpyKind kind)
CHIP_NODE_CALLS(GraphAddEventRecordNode, GraphEventRecordNodeSetEvent, GraphExecEventRecordNodeSetEvent,
                recording(event), hipEvent_t event)
CHIP_NODE_CALLS(GraphAddEventWaitNode, GraphEventWaitNodeSetEvent, GraphExecEventWaitNodeSetEvent,
                waitingFor(event), hipEvent_t event)
// clang-format on

void GraphAddEmptyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count) {
  Place(node, graph, dependencies, count).add({});
}

void GraphAddChildGraphNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                            hipGraph_t child) {
  Place(node, graph, dependencies, count).add(running(child));
}

void GraphExecChildGraphNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, hipGraph_t child) {
  set(exec, node, running(child));
}

void GraphAddMemAllocNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                          hipMemAllocNodeParams *parameters) {
  Place(node, graph, dependencies, count).add(workOf(pointee(parameters)));
}

void GraphAddMemFreeNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                         void *pointer) {
  Place(node, graph, dependencies, count).add(freeing(pointer));
}

void DrvGraphAddMemcpyNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                           const HIP_MEMCPY3D *parameters, hipCtx_t) {
  Place(node, graph, dependencies, count).add(workOf(pointee(parameters)));
}

void DrvGraphMemcpyNodeSetParams(hipGraphNode_t node, const HIP_MEMCPY3D *parameters) {
  set(node, workOf(pointee(parameters)));
}

void DrvGraphExecMemcpyNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const HIP_MEMCPY3D *parameters,
                                     hipCtx_t) {
  set(exec, node, workOf(pointee(parameters)));
}

void DrvGraphAddMemsetNode(hipGraphNode_t *node, hipGraph_t graph, const hipGraphNode_t *dependencies, size_t count,
                           const HIP_MEMSET_NODE_PARAMS *parameters, hipCtx_t) {
  Place(node, graph, dependencies, count).add(workOf(pointee(parameters)));
}

void DrvGraphExecMemsetNodeSetParams(hipGraphExec_t exec, hipGraphNode_t node, const HIP_MEMSET_NODE_PARAMS *parameters,
                                     hipCtx_t) {
  set(exec, node, workOf(pointee(parameters)));
}

void GraphKernelNodeGetParams(hipGraphNode_t node, hipKernelNodeParams *parameters) {
  const auto &[function, config, block] = commandOf<LaunchCommand>(node);
  std::vector<void *> &arguments = notesOf(node).arguments;
  arguments.clear();
  for (const Parameter &parameter : function->info().parameters)
    arguments.push_back(const_cast<uint8_t *>(block.data()) + parameter.offset);
  auto toApi = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
  pointee(parameters) = {const_cast<void *>(function->hostName.load()),    toApi(config.grid), toApi(config.block),
                         static_cast<unsigned>(config.dynamicSharedBytes), arguments.data(),   nullptr};
}

void GraphMemcpyNodeGetParams(hipGraphNode_t node, hipMemcpy3DParms *parameters) {
  const auto *given = std::any_cast<hipMemcpy3DParms>(&Node::of(node).work().description);
  pointee(parameters) = given ? *given : describe(commandOf<CopyCommand>(node));
}

void DrvGraphMemcpyNodeGetParams(hipGraphNode_t node, HIP_MEMCPY3D *parameters) {
  hipMemcpy3DParms copy;
  GraphMemcpyNodeGetParams(node, &copy);
  pointee(parameters) = driverFormOf(copy);
}

void GraphMemsetNodeGetParams(hipGraphNode_t node, hipMemsetParams *parameters) {
  const auto &[to, value, valueBytes, extent, pitch] = commandOf<FillCommand>(node);
  pointee(parameters) = {to,         pitch.row, static_cast<unsigned>(value), valueBytes, extent.rowBytes / valueBytes,
                         extent.rows};
}

void GraphHostNodeGetParams(hipGraphNode_t node, hipHostNodeParams *parameters) {
  const auto *call = commandOf<HostCommand>(node).call.target<HostCall>();
  require(call, "the node was not made from a host function");
  pointee(parameters) = *call;
}

void GraphEventRecordNodeGetEvent(hipGraphNode_t node, hipEvent_t *event) {
  pointee(event) = eventHandle(*actionOf<graph::RecordEvent>(node).event);
}

void GraphEventWaitNodeGetEvent(hipGraphNode_t node, hipEvent_t *event) {
  pointee(event) = eventHandle(*actionOf<graph::WaitForEvent>(node).event);
}

void GraphChildGraphNodeGetGraph(hipGraphNode_t node, hipGraph_t *child) {
  pointee(child) = handleOf(*actionOf<graph::RunChild>(node).graph);
}

void GraphMemAllocNodeGetParams(hipGraphNode_t node, hipMemAllocNodeParams *parameters) {
  const graph::Memory &memory = *actionOf<graph::Allocate>(node).memory;
  const auto *access = std::any_cast<std::vector<hipMemAccessDesc>>(&Node::of(node).work().description);
  pointee(parameters) = {
      {hipMemAllocationTypePinned, hipMemHandleTypeNone, {hipMemLocationTypeDevice, memory.device().index()}},
      access ? access->data() : nullptr,
      access ? access->size() : 0,
      memory.size(),
      memory.address()};
}

void GraphMemFreeNodeGetParams(hipGraphNode_t node, void *pointerOut) {
  pointee(static_cast<void **>(pointerOut)) = actionOf<graph::Release>(node).memory->address();
}

void GraphKernelNodeGetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute, hipLaunchAttributeValue *value) {
  const KernelNotes &notes = notesOf(node);
  switch (attribute) {
  case hipLaunchAttributeAccessPolicyWindow: pointee(value).accessPolicyWindow = notes.window; break;
  case hipLaunchAttributeCooperative:
    pointee(value).cooperative = commandOf<LaunchCommand>(node).config.cooperative;
    break;
  case hipLaunchAttributePriority: pointee(value).priority = notes.priority; break;
  default: fail(Status::InvalidValue, "a kernel node has no such attribute");
  }
}

void GraphKernelNodeSetAttribute(hipGraphNode_t node, hipLaunchAttributeID attribute,
                                 const hipLaunchAttributeValue *value) {
  KernelNotes &notes = notesOf(node);
  if (attribute == hipLaunchAttributeAccessPolicyWindow) {
    const hipAccessPolicyWindow &window = pointee(value).accessPolicyWindow;
    require(window.hitRatio >= 0 && window.hitRatio <= 1 && window.missProp != hipAccessPropertyPersisting,
            "the access policy is invalid");
    notes.window = window;
  } else if (attribute == hipLaunchAttributePriority) {
    notes.priority = pointee(value).priority;
  } else {
    require(attribute == hipLaunchAttributeCooperative, "a kernel node has no such attribute");
    Node::of(node).setCooperative(pointee(value).cooperative);
  }
}

void GraphKernelNodeCopyAttributes(hipGraphNode_t from, hipGraphNode_t to) {
  for (auto attribute :
       {hipLaunchAttributeAccessPolicyWindow, hipLaunchAttributeCooperative, hipLaunchAttributePriority}) {
    hipLaunchAttributeValue value;
    GraphKernelNodeGetAttribute(from, attribute, &value);
    GraphKernelNodeSetAttribute(to, attribute, &value);
  }
}

} // namespace chip::api
