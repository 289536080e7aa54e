// A stream is a timeline: each submission takes the next sequence number.
#pragma once

#include "core/Capture.h"
#include "core/Device.h"

namespace chip {

/// A point in a stream. Without a signal, it is known to have been reached.
struct Marker {
  std::shared_ptr<Stream> stream;
  uint64_t sequence = 0;
  std::shared_ptr<backend::Signal> signal;
};

/// Thread-safe.
class Stream : public std::enable_shared_from_this<Stream> {
public:
  /// The null stream and the blocking streams of a device wait for each other's earlier work.
  enum class Kind { Null, Blocking, NonBlocking };

  /// Work that is queued when the last owner lets go still runs.
  static std::shared_ptr<Stream> create(Device &device, Kind kind, int priority = leastPriority);

  Device &device() const;
  Kind kind() const;
  int priority() const;
  /// Unique in the process.
  uint64_t id() const;

  /// Validates, then queues or captures. Pageable memory is read, or written, before it returns.
  void submit(const Command &command);
  /// The same as submitting a LaunchCommand, with no allocation.
  void launch(Function &function, const LaunchConfig &config, ByteView parameters);
  /// A copy with the semantics of hipMemcpy.
  void copyAndWait(const CopyCommand &copy);
  /// Holds `resource` until the work queued so far is done.
  void keepAlive(std::shared_ptr<const void> resource);

  /// The end of the work queued so far. With wait(), orders streams regardless of capture.
  Marker mark(bool timed = false);
  void wait(const Marker &marker);

  void synchronize();
  bool query();

  /// While one is set, work goes to it.
  void setCapture(std::shared_ptr<Capture> capture);
  std::shared_ptr<Capture> capture();

  /// For hip_interop.h. From then on the stream never assumes that its queue is idle.
  std::vector<uintptr_t> nativeHandles();
};

/// The stream that an API handle names: 0 and 1 are the current device's null stream, 2 is the thread's own stream,
/// and all others are from Handles<Stream>.
Stream &streamOf(const void *handle);

} // namespace chip
