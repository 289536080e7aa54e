// What graphs implement to take a stream's work instead of the device.
#pragma once

#include "core/Command.h"

namespace chip {

class Event;
class Stream;

/// What an event holds when it was last recorded in a capturing stream.
class CapturePoint {
public:
  virtual ~CapturePoint() = default;
  /// Makes `stream`, which may not be capturing yet, depend on this point.
  virtual void join(Stream &stream) = 0;
  /// The event was queried or waited for by the host: invalidates the capture, if that is still going on.
  virtual void invalidate() = 0;
};

/// Called with no lock of the stream held.
class Capture {
public:
  virtual ~Capture() = default;
  /// `command` is valid.
  virtual void add(Stream &stream, Command command) = 0;
  virtual std::shared_ptr<CapturePoint> mark(Stream &stream) = 0;
  /// `event` was not recorded in a capture.
  virtual void waitForExternal(Stream &stream, Event &event) = 0;
  /// Stream-ordered allocation.
  virtual void *allocate(Stream &stream, size_t bytes) = 0;
  virtual void release(Stream &stream, void *base) = 0;
  /// The stream was used in a way that cannot be captured; the caller throws.
  virtual void invalidate() = 0;
};

} // namespace chip
