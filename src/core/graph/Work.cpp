#include "core/graph/Work.h"

#include "core/graph/Graph.h"
#include "support/Error.h"

namespace chip::graph {

namespace {

struct TypeOf {
  NodeType operator()(const Nothing &) const { return NodeType::Empty; }
  NodeType operator()(const RecordEvent &) const { return NodeType::RecordEvent; }
  NodeType operator()(const WaitForEvent &) const { return NodeType::WaitForEvent; }
  NodeType operator()(const RunChild &) const { return NodeType::Child; }
  NodeType operator()(const Allocate &) const { return NodeType::Allocate; }
  NodeType operator()(const Release &) const { return NodeType::Release; }
  NodeType operator()(const Conditional &) const { return NodeType::Conditional; }
  NodeType operator()(const Command &command) const {
    if (std::holds_alternative<LaunchCommand>(command))
      return NodeType::Kernel;
    if (std::holds_alternative<CopyCommand>(command))
      return NodeType::Copy;
    return std::holds_alternative<FillCommand>(command) ? NodeType::Fill : NodeType::Host;
  }
};

const Device *holderOf(const void *address) {
  auto allocation = findAllocation(address);
  return allocation && allocation->type == MemoryType::Device ? allocation->device : nullptr;
}

} // namespace

Work Work::of(Command command, Device &device, std::any description) {
  Work work{std::move(command), &device, std::move(description)};
  if (const auto *copy = work.command<CopyCommand>())
    work.ends = {holderOf(copy->to), holderOf(copy->from)};
  return work;
}

NodeType Work::type() const { return std::visit(TypeOf{}, action); }

std::vector<const Graph *> Work::nestedGraphs() const {
  std::vector<const Graph *> graphs;
  if (const auto *child = std::get_if<RunChild>(&action))
    graphs.push_back(child->graph);
  if (const auto *conditional = std::get_if<Conditional>(&action))
    for (void *body : conditional->bodies->handles)
      graphs.push_back(&Graph::of(body));
  return graphs;
}

void Work::inheritFrom(const Work &earlier) {
  require(type() == earlier.type(), "the node is of another type");
  require(type() != NodeType::Allocate && type() != NodeType::Release, "a memory node cannot be changed");
  require(type() != NodeType::Conditional, "a conditional node cannot be changed");
  device = earlier.device;
  if (auto *launch = command<LaunchCommand>())
    launch->config.cooperative = earlier.command<LaunchCommand>()->config.cooperative;
}

const char *nameOf(NodeType type) {
  switch (type) {
  case NodeType::Kernel: return "KERNEL";
  case NodeType::Copy: return "MEMCPY";
  case NodeType::Fill: return "MEMSET";
  case NodeType::Host: return "HOST";
  case NodeType::Child: return "CHILD_GRAPH";
  case NodeType::Empty: return "EMPTY";
  case NodeType::WaitForEvent: return "EVENT_WAIT";
  case NodeType::RecordEvent: return "EVENT_RECORD";
  case NodeType::Allocate: return "MEM_ALLOC";
  case NodeType::Release: return "MEM_FREE";
  case NodeType::Conditional: return "CONDITIONAL";
  }
  return "";
}

} // namespace chip::graph
