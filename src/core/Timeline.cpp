#include "core/Timeline.h"

#include "core/Coherence.h"
#include "support/Demangle.h"
#include "support/Log.h"

#include <thread>
#include <utility>

namespace chip {

/// The backlog stays between one and two of these, so memory stays flat in a program that never waits.
constexpr uint64_t checkpointInterval = 1024, checkpointBytes = 16 << 20;

static thread_local bool inHostCall = false;
bool insideHostCall() { return inHostCall; }

Timeline::Timeline(Device &device, backend::Context &context, int priority, std::atomic<bool> &blockingWork)
    : mailbox(device), owner(device), queuePriority(priority), blockingWork(blockingWork),
      nextCheckpoint(checkpointInterval), queue(context.createQueue(priority)) {}

void Timeline::noteLoss(const backend::Error &error) {
  if (error.kind == backend::Error::DeviceLost)
    owner.poison(currentError());
}

void Timeline::noteReached(uint64_t sequence) {
  std::vector<std::shared_ptr<const void>> released;
  std::lock_guard lock(mutex);
  if (sequence > completed)
    completed = sequence;
  for (; !retained.empty() && retained.front().first <= sequence; retained.pop_front())
    released.push_back(std::move(retained.front().second));
}

template <class Ask> bool Timeline::observe(uint64_t sequence, Ask ask) {
  try {
    if (!ask())
      return false;
  } catch (const backend::Error &) {
    owner.poison(currentError());
    noteReached(sequence);
    throw;
  }
  noteReached(sequence);
  return true;
}

void Timeline::refuseDeadlock() {
  requireDrivers();
  require(!inHostCall || !held(), "a stream's callback cannot wait for streams", Status::NotPermitted);
}

bool Marker::reached() const {
  return !signal || timeline->hasReached(sequence) || timeline->observe(sequence, [&] { return signal->reached(); });
}

void Marker::await() const {
  if (!signal || timeline->hasReached(sequence))
    return;
  timeline->refuseDeadlock();
  timeline->observe(sequence, [&] { return signal->wait(), true; });
}

bool Timeline::held() {
  std::lock_guard lock(mutex);
  return holds.first();
}

std::shared_ptr<backend::Signal> Timeline::runnableEnd() {
  std::lock_guard lock(mutex);
  const Holds::Hold *hold = holds.first();
  return hold ? hold->before : markLocked(false).signal;
}

Marker Timeline::previous() {
  return {this, end() - 1, hasReached(end() - 1) && !exported ? nullptr : queue->signal(false)};
}

Marker Timeline::mark(bool timed) {
  std::lock_guard lock(mutex);
  return markLocked(timed);
}

Marker Timeline::markLocked(bool timed) {
  // A timed marker is work too: what follows must not overtake it by way of the host.
  if (timed || exported) {
    requireDrivers();
    advance();
  }
  if (idle())
    return {this, submitted, nullptr};
  if (lastMarker.sequence != submitted)
    lastMarker = {this, submitted, queue->signal(timed)};
  return lastMarker;
}

void Timeline::waitFor(const Marker &marker) {
  if (!marker.signal || marker.timeline == this || marker.timeline->hasReached(marker.sequence))
    return;
  if (&marker.timeline->owner != &owner)
    return callOnHost([signal = marker.signal] { signal->wait(); });
  Holds::Calls calls = marker.timeline->exclusively(
      [&](backend::Queue &) { return marker.timeline->holds.callsBefore(marker.sequence); });
  enqueue([&](backend::Queue &target) {
    if (!calls.empty())
      holds.add({end(), previous().signal, std::move(calls)});
    target.waitFor(marker.signal);
  });
}

void Timeline::keepAlive(std::shared_ptr<const void> resource, size_t bytes) {
  std::lock_guard lock(mutex);
  if (exported)
    advance();
  if (idle())
    return;
  if (retained.empty())
    bytesSinceCheckpoint = 0;
  retained.emplace_back(submitted, std::move(resource));
  bytesSinceCheckpoint += std::max(bytes, checkpointBytes / checkpointInterval);
  if (bytesSinceCheckpoint >= checkpointBytes) {
    bytesSinceCheckpoint = 0;
    nextCheckpoint = 0;
  }
}

bool Timeline::poll() {
  if (idle())
    return true;
  // An exported queue gets a new marker each time, and a new marker is seldom reached at once.
  Marker last = exclusively([&](backend::Queue &) { return lastMarker; });
  return (last.sequence == end() && !hasReached(last.sequence) ? last : mark()).reached();
}

void Timeline::catchUp() {
  if (!exclusively([&](backend::Queue &) { return probe; }).reached())
    return;
  Marker now = mark();
  exclusively([&](backend::Queue &) { probe = now; });
}

void Timeline::finish() {
  if (idle())
    return;
  refuseDeadlock();
  // The lock makes sure that the last numbered submission has reached the queue.
  observe(exclusively([&](backend::Queue &) { return end(); }), [&] { return queue->finish(), true; });
}

void Timeline::passCheckpoint() {
  nextCheckpoint = end() + checkpointInterval;
  Marker now = mark();
  Marker earlier = exclusively([&](backend::Queue &) { return std::exchange(checkpoint, now); });
  if (!held())
    return earlier.await();
  // The caller may be the one whom a host call waits for.
  auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (!earlier.reached() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
}

void Timeline::callOnHost(std::function<void()> call) {
  std::shared_ptr<backend::Gate> gate = owner.context().createGate();
  try {
    enqueue([&](backend::Queue &target) {
      Marker before = previous();
      target.waitFor(gate);
      worker.post([this, before, gate, call = std::move(call)] { runHostCall(before, call, *gate); });
      holds.add({end(), before.signal, {{&holds, end()}}});
    });
  } catch (...) {
    gate->open();
    throw;
  }
}

void Timeline::runHostCall(const Marker &before, const std::function<void()> &call, backend::Gate &gate) noexcept {
  // Once the gate is open, a reset no longer waits for this thread.
  auto attempt = [&, generation = owner.generation()](const auto &step) {
    try {
      step();
    } catch (...) {
      owner.poison(currentError(), generation);
    }
  };
  attempt([&] { before.await(); });
  inHostCall = true;
  attempt(call);
  inHostCall = false;
  Coherence::Lease lease;
  attempt([&] { lease = owner.coherence().lend(); });
  holds.release(before.sequence + 1);
  lease = {};
  attempt([&] { gate.open(); });
  noteReached(before.sequence + 1);
}

void Timeline::submitTraced(const char *category, std::string_view name,
                            const std::function<void(backend::Queue &)> &work) {
  int64_t offset = owner.clockOffset();
  std::shared_ptr<backend::Signal> begin, finish;
  enqueue([&](backend::Queue &target) {
    static std::atomic<uint32_t> streams{0};
    if (!track)
      track = trace::addTrack(
          concat("device ", owner.index(), kind == StreamKind::Null ? " null stream" : concat(" stream ", ++streams)));
    begin = target.signal(true);
    work(target);
    finish = target.signal(true);
  });
  keepAlive(whenReleased([=, this, name = std::string(name)] {
    try {
      trace::addSlice(track, category, demangle(name), begin->nanoseconds() + offset, finish->nanoseconds() + offset);
    } catch (const std::exception &error) {
      log::debug("the trace lacks ", name, ": ", error.what());
    }
  }));
}

} // namespace chip
