#pragma once

#include "backend/Level0/Session.h"

#include <atomic>

namespace chip::backend::level0 {

class Point;
using Points = std::vector<std::shared_ptr<Point>>;

/// A queue that keeps commands back until a point is issued.
class Waiter {
public:
  /// Submits what it now can, and adds the points among that to `submitted`.
  virtual void resume(Points &submitted) = 0;

protected:
  ~Waiter() = default;
};

/// An error in a command that had been kept back, so that its caller had already returned.
struct LateError {
  explicit LateError(const Error &error) : error(error) {}
  Error error;
  std::atomic<bool> reported{false};
};

/// A signal or a gate. A signal is issued once the driver has the command that gives it, and a gate when it is
/// opened. Only then may the driver be told to wait for it: lists share engines, and a wait at the head of an engine
/// would stop the very work that it waits for.
class Point : public Gate {
public:
  explicit Point(Session &session) : session(session) {}
  /// Stands for an event that the program owns.
  Point(Session &session, ze_event_handle_t adopted) : session(session), handle(adopted), issued(true) {}
  ~Point() override;

  bool reached() override;
  void wait() override;
  uint64_t nanoseconds() override;
  void *nativeHandle() override;
  /// Marks it as issued, and resumes the queues that this sets free.
  void open() override;

  /// Before open(): `append` gives the driver the command that signals the event.
  void attach(const std::function<void(Event &)> &append);
  /// Before open(): makes reached() and wait() throw.
  void spoil(std::shared_ptr<LateError> error) { lateError = std::move(error); }

  /// If it is not, `waiter` is resumed when it is.
  bool isIssued(Waiter &waiter);

  // These serve from attach() on, and ignore a late error.
  /// Null if there is nothing to wait for.
  ze_event_handle_t pendingEvent() const { return done ? nullptr : handle; }
  bool hasPassed();
  void awaitPassing();

private:
  std::vector<Waiter *> markIssued();
  void notBefore(Clock::Time time);
  void throwLateError() const;

  Session &session;
  Event *event = nullptr;
  ze_event_handle_t handle = nullptr;
  std::shared_ptr<LateError> lateError;
  std::atomic<bool> issued{false}, done{false};
  std::atomic<Clock::Time> earliest;

  std::mutex mutex;
  std::vector<Waiter *> waiters;
};

} // namespace chip::backend::level0
