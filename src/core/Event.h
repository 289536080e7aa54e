#pragma once

#include "core/Stream.h"

namespace chip {

class Event : public std::enable_shared_from_this<Event> {
public:
  Event(Device &device, bool timed) : owner(device), timed(timed) {}

  Device &device() const { return owner; }
  void record(Stream &stream);
  /// Makes later work of `stream`, on any device, wait for the last record.
  void holdBack(Stream &stream);
  /// True also for an event that was never recorded.
  bool query();
  void synchronize();
  /// None if either has not been reached.
  std::optional<float> millisecondsSince(Event &start);

  /// The last record outside a capture; empty if there is none.
  Marker marker();
  /// Null unless the last record was in a capture.
  std::shared_ptr<CapturePoint> capturePoint();

  /// The API's name for it, which a graph's node gives back.
  void *handle = nullptr;
  /// What hip_interop.h last gave out.
  std::shared_ptr<backend::Signal> exported;

private:
  Marker markerForHost();

  Device &owner;
  bool timed;
  std::mutex mutex;
  Marker last;
  std::shared_ptr<CapturePoint> captured;
};

} // namespace chip
