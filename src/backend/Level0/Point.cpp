#include "backend/Level0/Point.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace chip::backend::level0 {

static void synchronize(ze_event_handle_t event) {
  if (!validation::enabled)
    return ZE_CALL(zeEventHostSynchronize, event, UINT64_MAX);
  // Other threads need their turns meanwhile.
  using namespace std::chrono_literals;
  for (auto pause = 20us; !isReady(ZE_TRY(zeEventHostSynchronize, event, 50'000), "zeEventHostSynchronize");
       pause = std::min(2 * pause, 1000us))
    std::this_thread::sleep_for(pause);
}

Point::~Point() {
  if (event)
    session.giveBack(*event);
}

void Point::attach(const std::function<void(Event &)> &append) {
  Event &taken = session.takeEvent();
  earliest = session.clock.earliestIfPending();
  try {
    append(taken);
  } catch (...) {
    session.giveBack(taken);
    throw;
  }
  event = &taken;
  handle = taken.handle.get();
}

void Point::notBefore(Clock::Time time) { earliest = std::max(earliest.load(), time); }

bool Point::hasPassed() {
  if (!pendingEvent())
    return true;
  Clock::Time bound = session.clock.earliestIfPending();
  if (isReady(ZE_TRY(zeEventQueryStatus, handle), "zeEventQueryStatus"))
    return done = true;
  notBefore(bound);
  return false;
}

void Point::awaitPassing() {
  if (hasPassed())
    return;
  synchronize(handle);
  notBefore(session.clock.earliestIfFresh());
  done = true;
}

void Point::throwLateError() const {
  if (!lateError)
    return;
  lateError->reported = true;
  throw Error(lateError->error);
}

bool Point::reached() {
  if (!issued || !hasPassed())
    return false;
  throwLateError();
  return true;
}

void Point::wait() {
  issued.wait(false);
  awaitPassing();
  throwLateError();
}

uint64_t Point::nanoseconds() {
  if (!reached() || !event)
    throw Error(Error::Driver, "the signal has no time");
  return session.clock.nanoseconds(*event->timestamp, earliest);
}

void *Point::nativeHandle() {
  issued.wait(false);
  return handle ? handle : Gate::nativeHandle();
}

bool Point::isIssued(Waiter &waiter) {
  std::lock_guard lock(mutex);
  if (!issued)
    waiters.push_back(&waiter);
  return issued;
}

std::vector<Waiter *> Point::markIssued() {
  std::lock_guard lock(mutex);
  issued = true;
  issued.notify_all();
  return std::exchange(waiters, {});
}

void Point::open() {
  // A loop, because queues that wait for each other in turn would make recursion arbitrarily deep.
  Points submitted;
  for (Waiter *waiter : markIssued())
    waiter->resume(submitted);
  while (!submitted.empty())
    for (const auto &point : std::exchange(submitted, {}))
      for (Waiter *waiter : point->markIssued())
        waiter->resume(submitted);
}

} // namespace chip::backend::level0
