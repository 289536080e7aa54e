#pragma once

#include "backend/Level0/List.h"
#include "backend/Level0/Point.h"

namespace chip::backend::level0 {

/// Gives one queue's commands to the driver, and keeps events from being reused while commands refer to them.
class Submitter : public List {
public:
  Submitter(Session &session, int priority, ze_command_list_handle_t adopted)
      : List(adopted ? borrowed(session, adopted) : immediate(session, priority)), session(session),
        priority(priority) {}

  /// Large copies between host and device go to a copy engine, where other queues' kernels run beside them.
  void copy(void *to, const void *from, size_t bytes) override;

  void signal(const std::shared_ptr<Point> &point, bool timed);
  /// The point must have been issued.
  void waitFor(const std::shared_ptr<Point> &point);
  /// The result passes when the driver is done with `closed`.
  std::shared_ptr<Point> run(const List &closed);

  /// The timed points that are not known to have passed.
  Points pendingTimes() const;
  /// Lets go of what passed points had kept. Returns whether no point is left.
  bool retire();

private:
  struct Flight {
    std::shared_ptr<Point> point;
    bool timed;
    /// What the commands before it waited for.
    Points awaited;
  };

  void track(const std::shared_ptr<Point> &point, bool timed, const std::function<void(Event &)> &append);
  void copyOnEngine(void *to, const void *from, size_t bytes);

  Session &session;
  int priority;
  std::optional<Owned<ze_command_list_handle_t>> copyList;
  std::deque<Flight> flights;
  Points awaited;
};

} // namespace chip::backend::level0
