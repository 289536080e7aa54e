#include "core/graph/Graph.h"

#include "core/HandleTable.h"

#include <algorithm>
#include <queue>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace chip::graph {

namespace {

std::atomic<uint64_t> nextNodeId{1};

Work withOwnChild(Work work) {
  if (auto *child = std::get_if<RunChild>(&work.action)) {
    child->graph = &child->graph->clone();
    child->graph->borrowed = true;
  }
  return work;
}

void destroyChild(const Work &work) {
  if (const auto *child = std::get_if<RunChild>(&work.action))
    child->graph->destroy();
}

bool hasEdge(const Node &from, const Node &to) {
  if (from.dependents().size() < to.dependencies().size())
    return std::ranges::count(from.dependents(), &to);
  return std::ranges::count(to.dependencies(), &from);
}

} // namespace

Node::Node(Graph &graph, Work work) : owner(graph), content(withOwnChild(std::move(work))), identity(nextNodeId++) {}

Node::~Node() { destroyChild(content); }

Node &Node::of(const void *handle) { return Handles<Node>::get(handle, Status::InvalidValue); }

void Node::setWork(Work work) {
  work.inheritFrom(content);
  destroyChild(std::exchange(content, withOwnChild(std::move(work))));
}

void Node::setCooperative(bool cooperative) {
  LaunchCommand &launch = *content.command<LaunchCommand>();
  LaunchConfig config = launch.config;
  config.cooperative = cooperative;
  launch.function->validate(*content.device, config);
  launch.config = config;
}

Graph &Graph::create() {
  auto graph = std::make_shared<Graph>();
  graph->ownHandle = Handles<Graph>::add(graph);
  return *graph;
}

void Graph::destroy() { Handles<Graph>::remove(ownHandle); }

Graph::~Graph() {
  for (Node *node : list)
    Handles<Node>::remove(node->ownHandle);
}

Graph &Graph::of(const void *handle) { return Handles<Graph>::get(handle, Status::InvalidValue); }

std::vector<const Node *> Graph::sortedNodes() const {
  auto later = [](const Node *a, const Node *b) { return a->id() > b->id(); };
  std::priority_queue<const Node *, std::vector<const Node *>, decltype(later)> ready(later);
  std::unordered_map<const Node *, size_t> satisfied;
  for (const Node *node : list)
    if (node->before.empty())
      ready.push(node);
  std::vector<const Node *> sorted;
  while (!ready.empty()) {
    sorted.push_back(ready.top());
    ready.pop();
    for (const Node *next : sorted.back()->after)
      if (++satisfied[next] == next->before.size())
        ready.push(next);
  }
  require(sorted.size() == list.size(), "the graph has a cycle");
  return sorted;
}

bool Graph::has(NodeType type) const {
  return std::ranges::any_of(list, [&](const Node *node) { return node->work().type() == type; });
}

void Graph::checkMember(const Node &node) const { require(&node.owner == this, "the node is in another graph"); }

void Graph::checkRelease(const Release &release) const {
  for (const Node *node : list) {
    const auto *earlier = std::get_if<Release>(&node->work().action);
    require(!earlier || earlier->memory != release.memory, "the graph already frees this memory");
  }
}

Node &Graph::add(Work work, std::span<Node *const> dependencies) {
  for (const Node *dependency : dependencies)
    checkMember(*dependency);
  require(dependencies.size() < 2 || std::set(dependencies.begin(), dependencies.end()).size() == dependencies.size(),
          "a dependency is given twice");
  if (const auto *release = std::get_if<Release>(&work.action))
    checkRelease(*release);

  auto node = std::make_shared<Node>(*this, std::move(work));
  node->ownHandle = Handles<Node>::add(node);
  list.push_back(node.get());
  node->before.assign(dependencies.begin(), dependencies.end());
  for (Node *dependency : dependencies)
    dependency->after.push_back(node.get());
  return *node;
}

void Graph::remove(Node &node) {
  require(!has(NodeType::Allocate) && !has(NodeType::Release), "a graph with memory nodes cannot lose a node",
          Status::NotSupported);
  for (Node *dependency : node.before)
    std::erase(dependency->after, &node);
  for (Node *dependent : node.after)
    std::erase(dependent->before, &node);
  std::erase(list, &node);
  Handles<Node>::remove(node.ownHandle);
}

void Graph::connect(std::span<Node *const> from, std::span<Node *const> to) {
  std::set<std::pair<Node *, Node *>> given;
  for (size_t i = 0; i < from.size(); ++i) {
    checkMember(*from[i]);
    checkMember(*to[i]);
    require(from[i] != to[i], "a node cannot depend on itself");
    require(!hasEdge(*from[i], *to[i]) && given.emplace(from[i], to[i]).second, "the dependency exists already");
  }
  for (size_t i = 0; i < from.size(); ++i) {
    from[i]->after.push_back(to[i]);
    to[i]->before.push_back(from[i]);
  }
}

void Graph::disconnect(std::span<Node *const> from, std::span<Node *const> to) {
  for (size_t i = 0; i < from.size(); ++i) {
    checkMember(*from[i]);
    require(hasEdge(*from[i], *to[i]), "there is no such dependency");
  }
  for (size_t i = 0; i < from.size(); ++i) {
    std::erase(from[i]->after, to[i]);
    std::erase(to[i]->before, from[i]);
  }
}

Graph &Graph::clone() const {
  require(!has(NodeType::Allocate) && !has(NodeType::Release), "a graph with memory nodes cannot be copied",
          Status::NotSupported);
  require(conditions.empty() && !has(NodeType::Conditional), "a graph with conditional nodes cannot be copied",
          Status::NotSupported);
  Graph &copy = create();
  copy.userObjects = userObjects;
  std::unordered_map<const Node *, Node *> copies;
  for (const Node *node : list) {
    Node &twin = copy.add(node->content, {});
    twin.clonedFrom = node->identity;
    twin.hints = node->hints;
    copies[node] = &twin;
  }
  for (const Node *node : list) {
    for (const Node *dependency : node->before)
      copies[node]->before.push_back(copies[dependency]);
    for (const Node *dependent : node->after)
      copies[node]->after.push_back(copies[dependent]);
  }
  return copy;
}

Node &Graph::copyOf(const Node &original) const {
  auto found = std::ranges::find(list, original.identity, &Node::clonedFrom);
  require(found != list.end(), "the graph has no clone of this node");
  return **found;
}

std::vector<const Node *> ancestry(std::span<Node *const> nodes) {
  std::unordered_set<const Node *> seen(nodes.begin(), nodes.end());
  std::vector<const Node *> found(seen.begin(), seen.end());
  for (size_t i = 0; i < found.size(); ++i)
    for (const Node *dependency : found[i]->dependencies())
      if (seen.insert(dependency).second)
        found.push_back(dependency);
  return found;
}

} // namespace chip::graph
