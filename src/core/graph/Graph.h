// A graph under construction. As in the vendors' APIs, its user keeps threads from changing one at the same time.
#pragma once

#include "core/graph/UserObject.h"
#include "core/graph/Work.h"

#include <span>

namespace chip::graph {

class Node {
public:
  Node(Graph &graph, Work work);
  Node(const Node &) = delete;
  ~Node();

  /// Throws InvalidValue.
  static Node &of(const void *handle);
  void *handle() const { return ownHandle; }
  Graph &graph() const { return owner; }
  /// Unique in the process, and greater for later nodes.
  uint64_t id() const { return identity; }

  const Work &work() const { return content; }
  /// The type stays.
  void setWork(Work work);
  /// For a kernel. It stays so when its work is replaced.
  void setCooperative(bool cooperative);

  const std::vector<Node *> &dependencies() const { return before; }
  const std::vector<Node *> &dependents() const { return after; }

  /// Hints about a kernel, which the API keeps here.
  std::any hints;

private:
  friend Graph;
  Graph &owner;
  Work content;
  uint64_t identity, clonedFrom = 0;
  void *ownHandle = nullptr;
  std::vector<Node *> before, after;
};

class Graph {
public:
  /// It lives until destroy().
  static Graph &create();
  void destroy();
  ~Graph();

  /// Throws InvalidValue.
  static Graph &of(const void *handle);
  void *handle() const { return ownHandle; }

  /// In the order of their creation.
  const std::vector<Node *> &nodes() const { return list; }
  /// Each after its dependencies, and otherwise as nodes(). Throws InvalidValue for a cycle.
  std::vector<const Node *> sortedNodes() const;
  bool has(NodeType type) const;

  Node &add(Work work, std::span<Node *const> dependencies);
  void remove(Node &node);
  /// These change every edge from `from[i]` to `to[i]`, or none.
  void connect(std::span<Node *const> from, std::span<Node *const> to);
  void disconnect(std::span<Node *const> from, std::span<Node *const> to);

  Graph &clone() const;
  /// Throws InvalidValue unless this is a clone that has a copy of `original`.
  Node &copyOf(const Node &original) const;

  /// Part of a node or a capture, so not the user's to destroy.
  bool borrowed = false;
  UserObjectReferences userObjects;
  std::vector<std::shared_ptr<Condition>> conditions;

private:
  void checkMember(const Node &node) const;
  void checkRelease(const Release &release) const;

  void *ownHandle = nullptr;
  std::vector<Node *> list;
};

/// `nodes` and everything that they wait for.
std::vector<const Node *> ancestry(std::span<Node *const> nodes);

} // namespace chip::graph
