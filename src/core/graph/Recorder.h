// Stream capture: builds a graph from the work of one stream and of those that join it.
#pragma once

#include "core/Stream.h"
#include "core/graph/CaptureMode.h"
#include "core/graph/Graph.h"

namespace chip::graph {

class Recorder final : public Capture, public std::enable_shared_from_this<Recorder> {
public:
  /// Adds to `graph` after `dependencies`, or to a new graph if it is null. Unless the mode is relaxed, the calling
  /// thread must be the one to end it.
  static void begin(Stream &stream, CaptureMode mode, Graph *graph, const std::vector<Node *> &dependencies);
  /// Null if `stream` is not capturing.
  static std::shared_ptr<Recorder> of(Stream &stream);
  ~Recorder() override;

  /// Every stream stops capturing, even where this throws because the capture is invalid or has unjoined work.
  Graph &end(Stream &stream);

  uint64_t id() const { return identity; }
  Graph &graph() const { return Graph::of(graphHandle); }
  bool ownsItsGraph() const { return ownsGraph; }
  bool belongsToAnotherThread();
  bool invalidated() const { return invalid; }
  /// Handles of the nodes that the stream's next one will depend on. They stay until its next operation.
  std::span<void *const> frontier(Stream &stream);
  void changeFrontier(Stream &stream, const std::vector<Node *> &nodes, bool replace);
  void append(Stream &stream, Work work);

  void add(Stream &stream, Command command) override;
  std::shared_ptr<CapturePoint> mark(Stream &stream) override;
  void waitForExternal(Stream &stream, Event &event) override;
  void *allocate(Stream &stream, size_t bytes) override;
  void release(Stream &stream, void *base) override;
  void invalidate() override { invalid = true; }

private:
  class Point;
  struct Branch {
    std::weak_ptr<Stream> stream;
    /// Handles, because the user may destroy nodes meanwhile.
    std::vector<void *> frontier;
  };

  void join(Stream &stream, const std::vector<void *> &nodes);
  void checkValid() const;
  bool allJoined();

  std::mutex mutex;
  uint64_t identity = 0, origin = 0;
  void *graphHandle = nullptr;
  bool ownsGraph = false, ended = false;
  std::atomic<bool> invalid{false};
  /// By the stream's id.
  std::map<uint64_t, Branch> branches;
  /// Nodes that the program took out of a frontier, and that therefore need no join.
  std::vector<void *> dropped;
  /// None in the relaxed mode, and after the end.
  std::optional<CaptureGuard> guard;
};

} // namespace chip::graph
