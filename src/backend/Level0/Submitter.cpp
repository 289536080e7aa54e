#include "backend/Level0/Submitter.h"

#include <utility>

namespace chip::backend::level0 {

/// Below this, the two events that order a copy on another engine would cost more than the copy.
constexpr size_t minEngineCopyBytes = 256 << 10;

void Submitter::copy(void *to, const void *from, size_t bytes) {
  if (bytes >= minEngineCopyBytes && session.description.copyGroup &&
      session.isDeviceMemory(to) != session.isDeviceMemory(from))
    return copyOnEngine(to, from, bytes);
  List::copy(to, from, bytes);
}

void Submitter::copyOnEngine(void *to, const void *from, size_t bytes) {
  if (!copyList)
    copyList.emplace(createImmediateList(session, *session.description.copyGroup, 0, priority));
  auto before = std::make_shared<Point>(session), after = std::make_shared<Point>(session);
  signal(before, false);
  awaited.push_back(before);
  after->attach([&](Event &event) {
    ze_event_handle_t start = before->pendingEvent();
    ZE_CALL(zeCommandListAppendMemoryCopy, copyList->get(), to, from, bytes, event.handle.get(), 1, &start);
  });
  try {
    waitFor(after);
  } catch (const Error &) {
    // Nothing else would now keep the copy from outliving its memory.
    after->awaitPassing();
    throw;
  }
}

void Submitter::track(const std::shared_ptr<Point> &point, bool timed, const std::function<void(Event &)> &append) {
  retire();
  point->attach(append);
  flights.push_back({point, timed, std::exchange(awaited, {})});
}

void Submitter::signal(const std::shared_ptr<Point> &point, bool timed) {
  track(point, timed, [&](Event &event) {
    if (timed)
      writeTimestamp(event.timestamp);
    ZE_CALL(zeCommandListAppendBarrier, handle(), event.handle.get(), 0, nullptr);
  });
}

void Submitter::waitFor(const std::shared_ptr<Point> &point) {
  if (ze_event_handle_t event = point->pendingEvent()) {
    awaited.push_back(point);
    ZE_CALL(zeCommandListAppendWaitOnEvents, handle(), 1, &event);
  }
}

std::shared_ptr<Point> Submitter::run(const List &closed) {
  auto point = std::make_shared<Point>(session);
  ze_command_list_handle_t list = closed.handle();
  keepOrder();
  track(point, false, [&](Event &event) {
    ZE_CALL(zeCommandListImmediateAppendCommandListsExp, handle(), 1, &list, event.handle.get(), 0, nullptr);
  });
  return point;
}

Points Submitter::pendingTimes() const {
  Points points;
  for (const Flight &flight : flights)
    if (flight.timed)
      points.push_back(flight.point);
  return points;
}

bool Submitter::retire() {
  while (!flights.empty() && flights.front().point->hasPassed())
    flights.pop_front();
  return flights.empty();
}

} // namespace chip::backend::level0
