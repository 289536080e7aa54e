#include "core/StreamSet.h"

#include "core/Stream.h"

#include <algorithm>

namespace chip {

StreamSet::StreamSet(Device &device, backend::Context &context)
    : device(device), context(context), null(add(leastPriority)) {
  null.kind = StreamKind::Null;
}

Timeline &StreamSet::add(int priority) {
  requireDrivers();
  auto timeline = std::make_unique<Timeline>(device, context, priority, blockingWork);
  std::lock_guard lock(mutex);
  timelines.push_back(std::move(timeline));
  if (timelines.size() > 1)
    timelines[timelines.size() - 2]->next = timelines.back().get();
  return *timelines.back();
}

Timeline &StreamSet::acquire(StreamKind kind, int priority) {
  Timeline *chosen = nullptr;
  auto takeIdle = [&] {
    std::lock_guard lock(mutex);
    auto found = std::find_if(vacant.rbegin(), vacant.rend(),
                              [&](Timeline *timeline) { return timeline->priority() == priority && timeline->idle(); });
    if (found != vacant.rend()) {
      chosen = *found;
      vacant.erase(std::next(found).base());
    }
    return chosen ? std::vector<Timeline *>() : vacant;
  };
  for (Timeline *busy : takeIdle())
    busy->poll();
  if (!chosen)
    takeIdle();
  Timeline &timeline = chosen ? *chosen : add(priority);
  timeline.kind = kind;
  if (kind == StreamKind::Blocking)
    hasBlockingStreams = true;
  return timeline;
}

void StreamSet::abandon(Timeline &timeline) {
  // One more submission stands for whatever others have queued.
  timeline.keepAlive(nullptr);
  timeline.exported = false;
  std::lock_guard lock(mutex);
  vacant.push_back(&timeline);
}

void StreamSet::waitForBlockingStreams() {
  refuseCaptures(true, Status::StreamCaptureImplicit);
  std::lock_guard lock(orderMutex);
  if (!blockingWork || !blockingWork.exchange(false))
    return;
  try {
    for (Timeline &timeline : *this) {
      if (timeline.kind != StreamKind::Blocking || (timeline.end() == timeline.seenByNull && !timeline.exported))
        continue;
      Marker end = timeline.mark();
      null.waitFor(end);
      timeline.seenByNull = end.sequence;
    }
  } catch (...) {
    blockingWork = true;
    throw;
  }
}

void StreamSet::waitForNullStream(Timeline &timeline) {
  Marker end = null.mark();
  timeline.waitFor(end);
  timeline.nullWorkSeen = end.sequence;
}

void StreamSet::noteCapture(Stream &stream, bool capturing) {
  std::lock_guard lock(mutex);
  if (capturing)
    capturingStreams.insert(&stream);
  else
    capturingStreams.erase(&stream);
  hasCaptures = !capturingStreams.empty();
}

bool StreamSet::hasBlockingCapture() {
  if (!hasCaptures)
    return false;
  std::lock_guard lock(mutex);
  return std::ranges::count(capturingStreams, StreamKind::Blocking, &Stream::kind);
}

void StreamSet::refuseCaptures(bool onlyBlocking, Status status) {
  if (!hasCaptures)
    return;
  std::vector<std::shared_ptr<Capture>> captures;
  {
    std::lock_guard lock(mutex);
    for (Stream *stream : capturingStreams)
      if (auto capture = stream->capture(); capture && (!onlyBlocking || stream->kind() == StreamKind::Blocking))
        captures.push_back(capture);
  }
  for (const auto &capture : captures)
    capture->invalidate();
  require(captures.empty(), "this would wait for a stream that is being captured", status);
}

} // namespace chip
