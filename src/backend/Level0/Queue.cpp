// A queue submits each command at once, unless it waits for a point that has not been issued. Then it keeps its
// commands back, and the thread that issues the point submits them.
#include "backend/Level0/Queue.h"

#include "backend/Level0/Recording.h"

namespace chip::backend::level0 {
namespace {

class ZeQueue final : public Deferred<Queue>, Waiter {
public:
  ZeQueue(Session &session, int priority, ze_command_list_handle_t adopted)
      : session(session), submitter(session, priority, adopted) {}

  ~ZeQueue() override {
    try {
      finish();
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): a lost device runs nothing more.
    }
  }

  void launch(const Launch &launch) override {
    std::unique_lock lock(mutex);
    if (held.empty()) [[likely]] {
      ++submissions;
      return submitter.launch(launch);
    }
    lock.unlock();
    Deferred::launch(launch);
  }

  std::shared_ptr<Signal> signal(bool timed) override {
    auto point = std::make_shared<Point>(session);
    add({.step = [=, this](Commands &) { submitter.signal(point, timed); }, .gives = point});
    return point;
  }

  void waitFor(const std::shared_ptr<Signal> &signal) override {
    auto point = std::static_pointer_cast<Point>(signal);
    add({.needs = point, .step = [=, this](Commands &) { submitter.waitFor(point); }});
  }

  void flush() override {}

  // Through an event, because a list takes no other call while it is being synchronised.
  void finish() override {
    std::shared_ptr<Signal> end = signal(false);
    std::unique_lock lock(mutex);
    uint64_t seen = submissions;
    Points times = submitter.pendingTimes();
    lock.unlock();
    // Seeing each pass tells in which round of the device's clock it did.
    for (const auto &point : times)
      point->awaitPassing();
    end->wait();
    lock.lock();
    if (submitter.retire() && submissions == seen)
      submitter.releasePatterns();
  }

  void giveToHost(void *, size_t) override {}
  void giveToDevice(void *) override {}

  std::unique_ptr<Recording> record() override {
    if (!session.description.info.recordsCommands)
      throw Error(Error::Unsupported, "this device records no commands");
    return std::make_unique<ZeRecording>(session);
  }

  void replay(Recording &recording) override {
    take([this, &recording](Commands &) { static_cast<ZeRecording &>(recording).runOn(submitter); });
  }

  // An immediate list has no command queue.
  std::vector<uintptr_t> nativeHandles() override {
    const Description &device = session.description;
    auto value = [](const void *handle) { return reinterpret_cast<uintptr_t>(handle); };
    return {value("level0"),          value(device.driver), value(device.device), value(session.context.get()), 0,
            value(submitter.handle())};
  }

private:
  struct Entry {
    std::shared_ptr<Point> needs;
    Step step;
    std::shared_ptr<Point> gives;
  };

  void take(Step step) override { add({.step = std::move(step)}); }

  void add(Entry entry) {
    std::lock_guard lock(mutex);
    if (!held.empty() || isBlocked(entry))
      return held.push_back(std::move(entry));
    ++submissions;
    entry.step(submitter);
    if (entry.gives) {
      passOnError(*entry.gives);
      // No queue can be waiting for it yet.
      entry.gives->open();
    }
  }

  void resume(Points &submitted) override {
    std::lock_guard lock(mutex);
    for (; !held.empty() && !isBlocked(held.front()); held.pop_front()) {
      Entry &entry = held.front();
      try {
        ++submissions;
        entry.step(submitter);
      } catch (const Error &error) {
        lateError = std::make_shared<LateError>(error);
      }
      if (entry.gives) {
        passOnError(*entry.gives);
        submitted.push_back(entry.gives);
      }
    }
  }

  bool isBlocked(const Entry &entry) { return entry.needs && !entry.needs->isIssued(*this); }

  void passOnError(Point &point) const {
    if (lateError && !lateError->reported)
      point.spoil(lateError);
  }

  Session &session;
  /// For finish() and resume(), which come from other threads.
  std::mutex mutex;
  Submitter submitter;
  uint64_t submissions = 0;
  std::deque<Entry> held;
  std::shared_ptr<LateError> lateError;
};

} // namespace

std::unique_ptr<Queue> createQueue(Session &session, int priority, ze_command_list_handle_t adopted) {
  return std::make_unique<ZeQueue>(session, priority, adopted);
}

} // namespace chip::backend::level0
