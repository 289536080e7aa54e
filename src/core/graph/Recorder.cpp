#include "core/graph/Recorder.h"

#include "core/Event.h"
#include "core/HandleTable.h"
#include "core/graph/Memory.h"

#include <algorithm>
#include <utility>

namespace chip::graph {

namespace {

std::atomic<uint64_t> nextCaptureId{1};

std::vector<void *> handlesOf(const std::vector<Node *> &nodes) {
  std::vector<void *> handles(nodes.size());
  std::ranges::transform(nodes, handles.begin(), &Node::handle);
  return handles;
}

std::vector<Node *> survivorsOf(const std::vector<void *> &handles) {
  std::vector<Node *> nodes;
  for (void *handle : handles)
    if (Handles<Node>::contains(handle))
      nodes.push_back(&Node::of(handle));
  return nodes;
}

void merge(std::vector<void *> &into, const std::vector<void *> &more) {
  for (void *handle : more)
    if (!std::ranges::count(into, handle))
      into.push_back(handle);
}

} // namespace

class Recorder::Point final : public CapturePoint {
public:
  Point(std::weak_ptr<Recorder> recorder, std::vector<void *> nodes)
      : recorder(std::move(recorder)), nodes(std::move(nodes)) {}

  void join(Stream &stream) override {
    if (auto running = recorder.lock())
      running->join(stream, nodes);
  }
  void invalidate() override {
    if (auto running = recorder.lock())
      running->invalidate();
  }

private:
  std::weak_ptr<Recorder> recorder;
  std::vector<void *> nodes;
};

void Recorder::begin(Stream &stream, CaptureMode mode, Graph *graph, const std::vector<Node *> &dependencies) {
  require(stream.kind() != Stream::Kind::Null, "the null stream cannot be captured", Status::StreamCaptureUnsupported);
  require(!stream.capture(), "the stream is capturing already", Status::IllegalState);
  for (const Node *node : dependencies)
    require(&node->graph() == graph, "a dependency is in another graph");

  auto recorder = std::make_shared<Recorder>();
  recorder->identity = nextCaptureId++;
  recorder->origin = stream.id();
  recorder->ownsGraph = !graph;
  if (!graph) {
    graph = &Graph::create();
    graph->borrowed = true;
  }
  recorder->graphHandle = graph->handle();
  if (mode != CaptureMode::Relaxed)
    recorder->guard.emplace(*recorder, mode);
  recorder->join(stream, handlesOf(dependencies));
}

std::shared_ptr<Recorder> Recorder::of(Stream &stream) { return std::static_pointer_cast<Recorder>(stream.capture()); }

Recorder::~Recorder() {
  guard.reset();
  if (ownsGraph)
    graph().destroy();
}

void Recorder::checkValid() const {
  require(!invalid, "an earlier operation could not be captured", Status::StreamCaptureInvalidated);
}

void Recorder::join(Stream &stream, const std::vector<void *> &nodes) {
  auto other = stream.capture();
  std::lock_guard lock(mutex);
  if (ended)
    return;
  checkValid();
  if (stream.kind() == Stream::Kind::Null) {
    invalidate();
    fail(Status::StreamCaptureImplicit, "the null stream cannot join a capture");
  }
  if (other && other.get() != this) {
    invalidate();
    other->invalidate();
    fail(Status::StreamCaptureMerge, "the stream and the event are in different captures");
  }
  Branch &branch = branches[stream.id()];
  branch.stream = stream.weak_from_this();
  merge(branch.frontier, nodes);
  if (!other)
    stream.setCapture(shared_from_this());
}

bool Recorder::allJoined() {
  merge(dropped, branches[origin].frontier);
  auto joined = ancestry(survivorsOf(dropped));
  std::ranges::sort(joined);
  for (const auto &[id, branch] : branches)
    for (const Node *node : survivorsOf(branch.frontier))
      if (!std::ranges::binary_search(joined, node))
        return false;
  return true;
}

bool Recorder::belongsToAnotherThread() {
  std::lock_guard lock(mutex);
  return guard && !guard->isOfThisThread();
}

Graph &Recorder::end(Stream &stream) {
  bool wrongThread = belongsToAnotherThread();
  std::lock_guard lock(mutex);
  if (stream.id() != origin) {
    invalidate();
    fail(Status::StreamCaptureUnmatched, "the capture began in another stream");
  }
  ended = true;
  guard.reset();
  for (const auto &[id, branch] : branches)
    if (auto member = branch.stream.lock())
      member->setCapture(nullptr);
  require(!wrongThread, "the capture began in another thread", Status::StreamCaptureWrongThread);
  checkValid();
  require(allJoined(), "the first stream has not waited for all captured work", Status::StreamCaptureUnjoined);
  if (std::exchange(ownsGraph, false))
    graph().borrowed = false;
  return graph();
}

std::span<void *const> Recorder::frontier(Stream &stream) {
  std::lock_guard lock(mutex);
  return branches[stream.id()].frontier;
}

void Recorder::changeFrontier(Stream &stream, const std::vector<Node *> &nodes, bool replace) {
  std::lock_guard lock(mutex);
  checkValid();
  for (const Node *node : nodes)
    require(&node->graph() == &graph(), "a dependency is in another graph");
  auto &frontier = branches[stream.id()].frontier;
  if (replace)
    merge(dropped, std::exchange(frontier, {}));
  merge(frontier, handlesOf(nodes));
}

void Recorder::append(Stream &stream, Work work) {
  std::lock_guard lock(mutex);
  checkValid();
  work.device = &stream.device();
  auto &frontier = branches[stream.id()].frontier;
  frontier = {graph().add(std::move(work), survivorsOf(frontier)).handle()};
}

void Recorder::add(Stream &stream, Command command) { append(stream, Work::of(std::move(command), stream.device())); }

std::shared_ptr<CapturePoint> Recorder::mark(Stream &stream) {
  std::lock_guard lock(mutex);
  checkValid();
  return std::make_shared<Point>(weak_from_this(), branches[stream.id()].frontier);
}

void Recorder::waitForExternal(Stream &stream, Event &event) {
  append(stream, {WaitForEvent{event.shared_from_this()}});
}

void *Recorder::allocate(Stream &stream, size_t bytes) {
  auto memory = Memory::reserve(stream.device(), bytes);
  append(stream, {Allocate{memory}});
  return memory->address();
}

void Recorder::release(Stream &stream, void *base) {
  auto memory = Memory::at(base);
  require(memory != nullptr, "a capture can free only what a graph allocated");
  append(stream, {Release{memory}});
}

} // namespace chip::graph
