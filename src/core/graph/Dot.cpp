#include "core/graph/Dot.h"

#include "core/graph/Memory.h"
#include "support/Text.h"

namespace chip::graph {

namespace {

std::string text(Dim3 size) { return concat("(", size.x, ", ", size.y, ", ", size.z, ")"); }

std::string text(const Extent &extent) {
  return concat(extent.rowBytes, " bytes x ", extent.rows, " x ", extent.slices);
}

std::string details(const Work &work) {
  if (const auto *launch = work.command<LaunchCommand>())
    return concat("\\ngrid ", text(launch->config.grid), ", block ", text(launch->config.block), ", ",
                  launch->config.dynamicSharedBytes, " shared bytes");
  if (const auto *copy = work.command<CopyCommand>())
    return "\\n" + text(copy->extent);
  if (const auto *fill = work.command<FillCommand>())
    return concat("\\n", text(fill->extent), ", value ", fill->value);
  if (const auto *allocate = std::get_if<Allocate>(&work.action))
    return concat("\\n", allocate->memory->size(), " bytes");
  return "";
}

std::string escaped(std::string_view name) {
  std::string result;
  for (char character : name) {
    if (character == '"' || character == '\\')
      result += '\\';
    result += character;
  }
  return result;
}

void write(std::string &dot, const Graph &graph, bool detailed) {
  for (const Node *node : graph.nodes()) {
    const Work &work = node->work();
    dot += concat("  node", node->id(), " [shape=box, label=\"", nameOf(work.type()));
    if (const auto *launch = work.command<LaunchCommand>())
      dot += "\\n" + escaped(launch->function->info().name);
    dot += concat(detailed ? details(work) : "", "\"];\n");
    for (int index = 0; const Graph *nested : work.nestedGraphs()) {
      dot += concat("  subgraph cluster", node->id(), "_", index++, " {\n  label=\"inside node", node->id(), "\";\n");
      write(dot, *nested, detailed);
      dot += "  }\n";
    }
  }
  for (const Node *node : graph.nodes())
    for (const Node *dependent : node->dependents())
      dot += concat("  node", node->id(), " -> node", dependent->id(), ";\n");
}

} // namespace

std::string toDot(const Graph &graph, bool detailed) {
  std::string dot = "digraph dot {\n";
  write(dot, graph, detailed);
  return dot + "}\n";
}

} // namespace chip::graph
