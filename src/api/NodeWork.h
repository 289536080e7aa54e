// The work of a graph's nodes, from the API's descriptions and back. Each function validates what it is given.
#pragma once

#include "api/Graphs.h"

namespace chip::api {

using graph::Work;

Work workOf(const hipKernelNodeParams &parameters);
Work workOf(const hipMemcpy3DParms &parameters);
Work workOf(const HIP_MEMCPY3D &parameters);
Work workOf(const hipMemsetParams &parameters);
Work workOf(const HIP_MEMSET_NODE_PARAMS &parameters);
Work workOf(const hipHostNodeParams &parameters);
/// These two give the address of an allocation back.
Work workOf(hipMemAllocNodeParams &parameters);
Work workOf(hipGraphNodeParams &parameters);

Work copying(void *to, const void *from, size_t bytes, hipMemcpyKind kind);
Work copyingToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind);
Work copyingFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind);
Work recording(hipEvent_t event);
Work waitingFor(hipEvent_t event);
Work running(hipGraph_t child);
Work freeing(void *pointer);

/// These throw InvalidValue for a node of another type.
template <class Kind> const Kind &commandOf(hipGraphNode_t node) {
  const Kind *command = Node::of(node).work().command<Kind>();
  require(command, "the node is of another type");
  return *command;
}

template <class Kind> const Kind &actionOf(hipGraphNode_t node) {
  const Kind *action = std::get_if<Kind>(&Node::of(node).work().action);
  require(action, "the node is of another type");
  return *action;
}

} // namespace chip::api
