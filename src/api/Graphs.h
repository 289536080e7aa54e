// What the calls on graphs, nodes and captures share.
#pragma once

#include "api/Api.h"
#include "core/HandleTable.h"
#include "core/graph/Executable.h"

namespace chip::api {

using graph::Graph;
using graph::Node;

inline graph::Executable &executableOf(hipGraphExec_t handle) {
  return Handles<graph::Executable>::get(handle, Status::InvalidValue);
}

inline hipGraph_t handleOf(const Graph &graph) { return static_cast<hipGraph_t>(graph.handle()); }
inline hipGraphNode_t handleOf(const Node &node) { return static_cast<hipGraphNode_t>(node.handle()); }

/// Throws InvalidValue.
std::vector<Node *> nodesOf(const hipGraphNode_t *handles, size_t count);

} // namespace chip::api
