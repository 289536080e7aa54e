// A driver's queue, whose submissions are numbered. A driver event exists only when someone observes a number.
#pragma once

#include "core/Device.h"
#include "core/Holds.h"
#include "core/Mailbox.h"
#include "support/DriverState.h"
#include "support/Trace.h"
#include "support/Worker.h"

#include <deque>

namespace chip {

class Timeline;

/// The null stream and the blocking streams of a device wait for each other's earlier work.
enum class StreamKind { Null, Blocking, NonBlocking };

/// A point in a timeline. Without a signal, it is known to have been reached.
struct Marker {
  Timeline *timeline = nullptr;
  uint64_t sequence = 0;
  std::shared_ptr<backend::Signal> signal;

  bool reached() const;
  void await() const;
};

/// Lives as long as its device, and serves one stream after another. Thread-safe.
class Timeline {
public:
  /// `blockingWork` is set whenever this takes work as a blocking stream.
  Timeline(Device &device, backend::Context &context, int priority, std::atomic<bool> &blockingWork);

  Device &device() const { return owner; }
  int priority() const { return queuePriority; }

  /// Calls `work(queue)` as the next submission. `category` and `name` are for the trace.
  template <class Work> void submit(const char *category, std::string_view name, Work &&work) {
    if (trace::active) [[unlikely]]
      return submitTraced(category, name, work);
    enqueue([&](backend::Queue &target) {
      work(target);
      target.flush();
    });
  }
  /// Later work waits until `call` has run, on another thread, after earlier work.
  void callOnHost(std::function<void()> call);
  void waitFor(const Marker &marker);
  Marker mark(bool timed = false);
  /// Holds `resource` until the work submitted so far is known to be done. `bytes` is the memory that it ties up.
  void keepAlive(std::shared_ptr<const void> resource, size_t bytes = 0);

  /// The number of the last submission.
  uint64_t end() const { return submitted; }
  // These two know only what has been observed.
  bool hasReached(uint64_t sequence) const { return completed >= sequence; }
  bool idle() const { return hasReached(end()) && !exported; }

  /// Whether some work waits for a host call.
  bool held();
  /// The end of the work that waits for no host call; null if that is done. Good for as long as a Coherence is locked.
  std::shared_ptr<backend::Signal> runnableEnd();

  /// Asks the driver whether all work is done.
  bool poll();
  /// Observes some progress, even of a timeline that is never idle.
  void catchUp();
  void finish();
  /// Waits, now and then, until the backlog is short.
  void throttle() {
    if (end() >= nextCheckpoint.load(std::memory_order_relaxed)) [[unlikely]]
      passCheckpoint();
  }

  /// Calls `use(queue)` while nothing can be submitted.
  template <class Use> auto exclusively(Use &&use) {
    std::lock_guard lock(mutex);
    return use(*queue);
  }

  /// Used under submit() or exclusively().
  Mailbox mailbox;

  // Kept by the StreamSet.
  std::atomic<StreamKind> kind{StreamKind::NonBlocking};
  /// Others submit to the queue too.
  std::atomic<bool> exported{false};
  /// How much of the null stream this has waited for, and the null stream of this.
  std::atomic<uint64_t> nullWorkSeen{0}, seenByNull{0};
  std::atomic<Timeline *> next{nullptr};

private:
  friend struct Marker;

  template <class Work> void enqueue(Work &&work) {
    requireDrivers();
    std::lock_guard lock(mutex);
    advance();
    try {
      work(*queue);
    } catch (const backend::Error &error) {
      noteLoss(error);
      throw;
    }
  }
  void advance() {
    submitted++;
    if (kind == StreamKind::Blocking && !blockingWork)
      blockingWork = true;
  }
  void submitTraced(const char *category, std::string_view name, const std::function<void(backend::Queue &)> &work);
  void runHostCall(const Marker &before, const std::function<void()> &call, backend::Gate &gate) noexcept;
  /// Calls `ask`, which says whether `sequence` has been reached, and takes note. A failure ends all work.
  template <class Ask> bool observe(uint64_t sequence, Ask ask);
  Marker markLocked(bool timed);
  /// Under enqueue(): the end of what came before this submission.
  Marker previous();
  void noteReached(uint64_t sequence);
  void noteLoss(const backend::Error &error);
  void refuseDeadlock();
  void passCheckpoint();

  Device &owner;
  int queuePriority;
  std::atomic<bool> &blockingWork;
  std::atomic<uint64_t> submitted{0}, completed{0}, nextCheckpoint;

  std::mutex mutex;
  std::unique_ptr<backend::Queue> queue;
  Marker lastMarker, checkpoint, probe;
  std::deque<std::pair<uint64_t, std::shared_ptr<const void>>> retained;
  size_t bytesSinceCheckpoint = 0;
  Holds holds;
  Worker worker;
  std::atomic<uint32_t> track{0};
};

/// Passes a resource to keepAlive() at the end of a scope, even one that fails after queuing some work.
class Retainer {
public:
  Retainer(Timeline &timeline, std::shared_ptr<const void> resource, size_t bytes = 0)
      : timeline(timeline), resource(std::move(resource)), bytes(bytes) {}
  Retainer(const Retainer &) = delete;
  ~Retainer() { timeline.keepAlive(std::move(resource), bytes); }

private:
  Timeline &timeline;
  std::shared_ptr<const void> resource;
  size_t bytes;
};

/// Whether this thread is running a stream's callback.
bool insideHostCall();

/// For keepAlive(): calls `action`, which must not throw, when the last copy of the result goes.
template <class Action> std::shared_ptr<const void> whenReleased(Action action) {
  return {nullptr, [action = std::move(action)](const void *) { action(); }};
}

} // namespace chip
