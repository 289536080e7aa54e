#pragma once

#include "core/graph/Graph.h"

namespace chip::graph {

/// The graph in Graphviz's language. `detailed` adds each command's sizes.
std::string toDot(const Graph &graph, bool detailed);

} // namespace chip::graph
