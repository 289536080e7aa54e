// What a node of a graph does.
#pragma once

#include "core/Command.h"
#include "core/graph/Conditional.h"

#include <any>

namespace chip {
class Event;
}

namespace chip::graph {

class Graph;
class Memory;

struct Nothing {};
struct RecordEvent {
  std::shared_ptr<Event> event;
};
struct WaitForEvent {
  std::shared_ptr<Event> event;
};
/// A node keeps a copy of the graph that it is given.
struct RunChild {
  Graph *graph;
};
struct Allocate {
  std::shared_ptr<Memory> memory;
};
struct Release {
  std::shared_ptr<Memory> memory;
};

/// The numbers are the API's.
enum class NodeType {
  Kernel,
  Copy,
  Fill,
  Host,
  Child,
  Empty,
  WaitForEvent,
  RecordEvent,
  Allocate = 10,
  Release,
  Conditional = 13
};

const char *nameOf(NodeType type);

struct Work {
  std::variant<Nothing, Command, RecordEvent, WaitForEvent, RunChild, Allocate, Release, Conditional> action;
  /// Where a command runs.
  Device *device = nullptr;
  /// The API's description of the action, where the action alone does not give it back.
  std::any description;
  /// The devices that held a copy's destination and source when it was made; null for the host.
  std::array<const Device *, 2> ends{};

  /// Of a valid command.
  static Work of(Command command, Device &device, std::any description = {});

  NodeType type() const;
  /// A child graph, or the bodies of a conditional node.
  std::vector<const Graph *> nestedGraphs() const;
  /// Takes what is not among the API's parameters of a node from the work that this replaces.
  void inheritFrom(const Work &earlier);
  /// Null for any other kind of action.
  template <class Kind> const Kind *command() const { return std::get_if<Kind>(std::get_if<Command>(&action)); }
  template <class Kind> Kind *command() { return std::get_if<Kind>(std::get_if<Command>(&action)); }
};

} // namespace chip::graph
