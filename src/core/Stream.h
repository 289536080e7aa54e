// What the API calls a stream: a timeline, with the null stream's ordering and with capture.
#pragma once

#include "core/Capture.h"
#include "core/Timeline.h"

namespace chip {

/// Thread-safe.
class Stream : public std::enable_shared_from_this<Stream> {
public:
  using Kind = StreamKind;

  /// Work that is queued when the last owner lets go still runs.
  static std::shared_ptr<Stream> create(Device &device, Kind kind, int priority = leastPriority);
  explicit Stream(Timeline &timeline);
  ~Stream();

  Device &device() const { return line.device(); }
  Kind kind() const { return line.kind; }
  int priority() const { return line.priority(); }
  /// Unique in the process.
  uint64_t id() const { return number; }
  Timeline &timeline() const { return line; }

  /// Validates, then queues or captures. Pageable memory is read, or written, before it returns.
  void submit(const Command &command);
  /// The same, for a graph's commands: pageable memory too is touched in stream order.
  void replay(const Command &command);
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
  /// If there is a capture: invalidates it, and throws an error that names `action`.
  void refuseCapture(const char *action);

  /// Attributes that change no result, and are only reported back. Zero until they are set.
  using Hint = std::array<uint8_t, 64>;
  void setHint(int attribute, const Hint &value);
  Hint hint(int attribute);

  /// For hip_interop.h. From then on the stream never assumes that its queue is idle.
  std::vector<uintptr_t> nativeHandles();

  /// What precedes all new work: checks the device's health, orders against the null stream, and bounds the backlog.
  Timeline &begin();

private:
  void run(const Command &command, bool replaying);
  /// Its own timeline and, for the null stream, the blocking ones.
  template <class Visit> void forEachAwaited(Visit visit);

  Timeline &line;
  uint64_t number;
  std::mutex mutex;
  std::atomic<bool> capturing{false};
  std::shared_ptr<Capture> activeCapture;
  std::map<int, Hint> hints;
};

/// The stream that an API handle names: 0 and 1 are the current device's null stream, 2 is the thread's own stream,
/// and all others are from Handles<Stream>.
Stream &streamOf(const void *handle);

} // namespace chip
