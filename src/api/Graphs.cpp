// The structure of graphs, their executables, and their memory.
#include "api/Graphs.h"

#include "api/Devices.h"
#include "api/Submission.h"
#include "api/TextureReferences.h"
#include "core/StreamSet.h"
#include "core/graph/Dot.h"
#include "core/graph/Memory.h"

#include <algorithm>
#include <fstream>

namespace chip::api {

using graph::Executable;
using graph::MemoryUse;

namespace {

/// Gives the count alone without `handles`; otherwise fills them, with nulls after the last node.
void list(const std::vector<Node *> &nodes, hipGraphNode_t *handles, size_t *count) {
  size_t room = pointee(count);
  require(!handles || room < size_t{1} << 40, "the count is too large");
  for (size_t i = 0; handles && i < room; ++i)
    handles[i] = i < nodes.size() ? handleOf(*nodes[i]) : nullptr;
  *count = handles ? std::min(room, nodes.size()) : nodes.size();
}

size_t MemoryUse::*fieldOf(hipGraphMemAttributeType attribute) {
  constexpr size_t MemoryUse::*fields[] = {&MemoryUse::used, &MemoryUse::peakUsed, &MemoryUse::reserved,
                                           &MemoryUse::peakReserved};
  require(static_cast<unsigned>(attribute) < std::size(fields), "there is no such attribute");
  return fields[attribute];
}

} // namespace

std::vector<Node *> nodesOf(const hipGraphNode_t *handles, size_t count) {
  require((handles || !count) && count < size_t{1} << 40, "the list of nodes is null or too long");
  std::vector<Node *> nodes;
  while (nodes.size() < count)
    nodes.push_back(&Node::of(handles[nodes.size()]));
  return nodes;
}

void GraphCreate(hipGraph_t *graph, unsigned flags) {
  require(graph && !flags, "the result is null, or the flags are not 0");
  *graph = handleOf(Graph::create());
}

void GraphDestroy(hipGraph_t graph) {
  require(!Graph::of(graph).borrowed, "the graph belongs to a node or a capture", Status::IllegalState);
  Graph::of(graph).destroy();
}

void GraphClone(hipGraph_t *clone, hipGraph_t graph) {
  hipGraph_t &result = pointee(clone);
  result = handleOf(Graph::of(graph).clone());
}

void GraphConditionalHandleCreate(hipGraphConditionalHandle *handle, hipGraph_t graph, unsigned initial,
                                  unsigned flags) {
  require(handle && flags <= hipGraphCondAssignDefault, "the result is null, or the flags are unknown");
  auto &conditions = Graph::of(graph).conditions;
  conditions.push_back(graph::Condition::create(currentDevice(), flags ? std::optional(initial) : std::nullopt));
  *handle = conditions.back()->handle();
}

void GraphNodeFindInClone(hipGraphNode_t *found, hipGraphNode_t node, hipGraph_t clone) {
  pointee(found) = handleOf(Graph::of(clone).copyOf(Node::of(node)));
}

void GraphAddDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count) {
  Graph::of(graph).connect(nodesOf(from, count), nodesOf(to, count));
}

void GraphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from, const hipGraphNode_t *to, size_t count) {
  Graph::of(graph).disconnect(nodesOf(from, count), nodesOf(to, count));
}

void GraphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to, size_t *count) {
  require(!from == !to, "both ends of the edges are wanted, or neither");
  std::vector<Node *> starts, ends;
  for (Node *node : Graph::of(graph).nodes()) {
    starts.insert(starts.end(), node->dependencies().begin(), node->dependencies().end());
    ends.resize(starts.size(), node);
  }
  size_t room = pointee(count);
  list(starts, from, &room);
  list(ends, to, count);
}

void GraphGetNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count) {
  list(Graph::of(graph).nodes(), nodes, count);
}

void GraphGetRootNodes(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count) {
  std::vector<Node *> roots = Graph::of(graph).nodes();
  std::erase_if(roots, [](const Node *node) { return !node->dependencies().empty(); });
  list(roots, nodes, count);
}

void GraphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count) {
  list(Node::of(node).dependencies(), nodes, count);
}

void GraphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes, size_t *count) {
  list(Node::of(node).dependents(), nodes, count);
}

void GraphNodeGetType(hipGraphNode_t node, hipGraphNodeType *type) {
  pointee(type) = static_cast<hipGraphNodeType>(Node::of(node).work().type());
}

void GraphDestroyNode(hipGraphNode_t node) { Node::of(node).graph().remove(Node::of(node)); }

void GraphDebugDotPrint(hipGraph_t graph, const char *path, unsigned flags) {
  std::string dot = graph::toDot(Graph::of(graph), flags != 0);
  std::ofstream file(&pointee(path));
  file << dot << std::flush;
  if (!file)
    fail(Status::OperatingSystem, "cannot write ", path);
}

void GraphInstantiateWithFlags(hipGraphExec_t *exec, hipGraph_t graph, unsigned long long flags) {
  require(exec && flags < 2 * hipGraphInstantiateFlagUseNodePriority, "the result is null, or the flags are unknown");
  require(!(flags & hipGraphInstantiateFlagDeviceLaunch), "kernels cannot launch graphs", Status::NotSupported);
  require(!(flags & hipGraphInstantiateFlagUpload), "an upload needs the stream that the call with parameters takes");
  auto executable = std::make_shared<Executable>(Graph::of(graph), flags & hipGraphInstantiateFlagAutoFreeOnLaunch);
  executable->flags = flags;
  *exec = Handles<Executable>::add<hipGraphExec_t>(std::move(executable));
}

void GraphInstantiate(hipGraphExec_t *exec, hipGraph_t graph, hipGraphNode_t *errorNode, char *log, size_t logBytes) {
  storeIfWanted(errorNode, nullptr);
  storeIfWanted(logBytes ? log : nullptr, '\0');
  GraphInstantiateWithFlags(exec, graph, 0);
}

void GraphInstantiateWithParams(hipGraphExec_t *exec, hipGraph_t graph, hipGraphInstantiateParams *parameters) {
  pointee(parameters).errNode_out = nullptr;
  parameters->result_out = hipGraphInstantiateError;
  GraphInstantiateWithFlags(exec, graph, parameters->flags & ~hipGraphInstantiateFlagUpload);
  if (parameters->flags & hipGraphInstantiateFlagUpload)
    GraphUpload(*exec, parameters->uploadStream);
  parameters->result_out = hipGraphInstantiateSuccess;
}

void GraphUpload(hipGraphExec_t exec, hipStream_t stream) {
  Executable &executable = executableOf(exec);
  streamFor(stream);
  executable.prepare();
}

void GraphLaunch(hipGraphExec_t exec, hipStream_t stream) {
  refreshTextureReferences();
  executableOf(exec).launch(streamFor(stream));
}

void GraphExecDestroy(hipGraphExec_t exec) { Handles<Executable>::remove(exec, Status::InvalidValue); }
void GraphExecGetFlags(hipGraphExec_t exec, unsigned long long *flags) { pointee(flags) = executableOf(exec).flags; }

void GraphExecUpdate(hipGraphExec_t exec, hipGraph_t graph, hipGraphNode_t *errorNode,
                     hipGraphExecUpdateResult *result) {
  pointee(errorNode) = nullptr;
  pointee(result) = hipGraphExecUpdateError;
  if (auto mismatch = executableOf(exec).update(Graph::of(graph))) {
    *errorNode = mismatch->node ? handleOf(*mismatch->node) : nullptr;
    *result = static_cast<hipGraphExecUpdateResult>(mismatch->reason);
    fail(Status::GraphExecUpdateFailure, "the graph differs from the executable in more than its parameters");
  }
  *result = hipGraphExecUpdateSuccess;
}

void GraphExecUpdateWithInfo(hipGraphExec_t exec, hipGraph_t graph, hipGraphExecUpdateResultInfo *result) {
  pointee(result).errorFromNode = nullptr;
  GraphExecUpdate(exec, graph, &result->errorNode, &result->result);
}

void GraphNodeSetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned enabled) {
  executableOf(exec).setEnabled(Node::of(node), enabled);
}

void GraphNodeGetEnabled(hipGraphExec_t exec, hipGraphNode_t node, unsigned *enabled) {
  pointee(enabled) = executableOf(exec).isEnabled(Node::of(node));
}

void DeviceGetGraphMemAttribute(int device, hipGraphMemAttributeType attribute, void *value) {
  MemoryUse use = graph::memoryUse(deviceAt(device));
  pointee(static_cast<uint64_t *>(value)) = use.*fieldOf(attribute);
}

void DeviceSetGraphMemAttribute(int device, hipGraphMemAttributeType attribute, void *value) {
  const Device &owner = deviceAt(device);
  require((attribute == hipGraphMemAttrUsedMemHigh || attribute == hipGraphMemAttrReservedMemHigh) &&
              !pointee(static_cast<uint64_t *>(value)),
          "only a high watermark can be set, and only to 0");
  graph::resetPeak(owner, fieldOf(attribute));
}

/// Memory goes back as soon as no graph names it, which for a destroyed executable is when its launches end.
void DeviceGraphMemTrim(int device) {
  if (Device &owner = deviceAt(device); owner.isOpen())
    for (Timeline &timeline : owner.streams())
      timeline.poll();
}

} // namespace chip::api
