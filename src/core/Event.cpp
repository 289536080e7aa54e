#include "core/Event.h"

namespace chip {

void Event::record(Stream &stream) {
  require(&stream.device() == &owner, "the event and the stream belong to different devices", Status::InvalidHandle);
  auto capture = stream.capture();
  std::shared_ptr<CapturePoint> point = capture ? capture->mark(stream) : nullptr;
  Marker now = capture ? marker() : stream.mark(timed);
  std::lock_guard lock(mutex);
  std::swap(last, now);
  captured.swap(point);
}

Marker Event::marker() {
  std::lock_guard lock(mutex);
  return last;
}

std::shared_ptr<CapturePoint> Event::capturePoint() {
  std::lock_guard lock(mutex);
  return captured;
}

Marker Event::markerForHost() {
  if (auto point = capturePoint()) {
    point->invalidate();
    fail(Status::CapturedEvent, "the event was last recorded in a stream that was being captured");
  }
  return marker();
}

void Event::holdBack(Stream &stream) {
  if (auto point = capturePoint())
    point->join(stream);
  else if (auto capture = stream.capture())
    capture->waitForExternal(stream, *this);
  else
    stream.wait(marker());
}

bool Event::query() {
  Marker point = markerForHost();
  return !point.timeline || (point.reached() && owner.publish(false));
}

void Event::synchronize() {
  Marker point = markerForHost();
  point.await();
  if (point.timeline)
    owner.publish();
}

std::optional<float> Event::millisecondsSince(Event &start) {
  Marker first = start.markerForHost(), second = markerForHost();
  require(timed && start.timed, "an event was created without timing", Status::InvalidHandle);
  require(first.timeline && second.timeline, "an event has not been recorded", Status::InvalidHandle);
  require(&owner == &start.owner, "the events belong to different devices", Status::InvalidHandle);
  requireDrivers();
  if (!first.reached() || !second.reached())
    return {};
  // The timeline may know of a point before the driver has stamped it.
  first.signal->wait();
  second.signal->wait();
  return static_cast<int64_t>(second.signal->nanoseconds() - first.signal->nanoseconds()) / 1e6;
}

} // namespace chip
