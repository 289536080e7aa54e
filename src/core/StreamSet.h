// A device's timelines, and the rules that involve more than one of them.
#pragma once

#include "core/LastUpload.h"
#include "core/Timeline.h"

namespace chip {

class Stream;

class StreamSet {
public:
  StreamSet(Device &device, backend::Context &context);

  Timeline &nullTimeline() { return null; }
  /// An idle one that no stream uses.
  Timeline &acquire(StreamKind kind, int priority);
  void abandon(Timeline &timeline);

  /// Makes new work of `timeline` wait as its kind demands.
  void order(Timeline &timeline) {
    lastUpload.settle(&timeline);
    StreamKind kind = timeline.kind;
    if (kind == StreamKind::Null && hasBlockingStreams)
      waitForBlockingStreams();
    else if (kind == StreamKind::Blocking && (null.end() > timeline.nullWorkSeen || null.exported))
      waitForNullStream(timeline);
  }

  void noteCapture(Stream &stream, bool capturing);
  bool hasBlockingCapture();
  /// If any streams, or any blocking ones, are capturing: invalidates their captures and throws `status`.
  void refuseCaptures(bool onlyBlocking, Status status);

  /// Visits every timeline, in use or not, without a lock.
  struct Iterator {
    Timeline *timeline;
    Timeline &operator*() const { return *timeline; }
    void operator++() { timeline = timeline->next; }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {&null}; }
  Iterator end() const { return {nullptr}; }

  LastUpload lastUpload;

private:
  Timeline &add(int priority);
  void waitForBlockingStreams();
  void waitForNullStream(Timeline &timeline);

  Device &device;
  backend::Context &context;
  std::atomic<bool> hasBlockingStreams{false}, blockingWork{false}, hasCaptures{false};
  std::mutex mutex, orderMutex;
  std::vector<std::unique_ptr<Timeline>> timelines;
  Timeline &null;
  std::vector<Timeline *> vacant;
  std::set<Stream *> capturingStreams;
};

} // namespace chip
