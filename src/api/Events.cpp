// Events.
#include "api/Submission.h"
#include "core/Event.h"
#include "core/HandleTable.h"
#include "core/Runtime.h"
#include "core/graph/Recorder.h"

#include <bit>

namespace chip::api {

static Event &awaited(hipEvent_t handle) {
  Event &event = Handles<Event>::get(handle);
  if (!event.capturePoint())
    graph::refuseUnsafeCall();
  return event;
}

void EventCreate(hipEvent_t *event) { EventCreateWithFlags(event, hipEventDefault); }

void EventCreateWithFlags(hipEvent_t *event, unsigned flags) {
  constexpr unsigned scopes = hipEventDisableSystemFence | hipEventReleaseToDevice | hipEventReleaseToSystem;
  constexpr unsigned known = hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess | scopes;
  bool timed = !(flags & hipEventDisableTiming);
  require(event, "a pointer argument is null");
  require(!(flags & ~known) && std::popcount(flags & scopes) <= 1 && !(timed && (flags & hipEventInterprocess)),
          "the flags are unknown or contradict each other");
  *event = Handles<Event>::add<hipEvent_t>(std::make_shared<Event>(currentDevice(), timed));
  Handles<Event>::get(*event).handle = *event;
}

void EventDestroy(hipEvent_t event) {
  Handles<Event>::remove(event, event ? Status::Destroyed : Status::InvalidHandle);
}
void EventRecord(hipEvent_t event, hipStream_t stream) { Handles<Event>::get(event).record(streamFor(stream)); }

void EventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned flags) {
  require(flags <= hipEventRecordExternal, "the flags are unknown");
  if (auto recorder = flags ? graph::Recorder::of(streamFor(stream)) : nullptr)
    recorder->append(streamFor(stream), {graph::RecordEvent{Handles<Event>::share(event)}});
  else
    EventRecord(event, stream);
}

void StreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  require(flags <= hipEventWaitExternal, "the flags are unknown");
  if (auto capture = flags ? streamFor(stream).capture() : nullptr)
    capture->waitForExternal(streamFor(stream), Handles<Event>::get(event));
  else
    Handles<Event>::get(event).holdBack(streamFor(stream));
}

void EventSynchronize(hipEvent_t event) { awaited(event).synchronize(); }
hipError_t EventQuery(hipEvent_t event) { return awaited(event).query() ? hipSuccess : hipErrorNotReady; }

hipError_t EventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
  require(milliseconds, "a pointer argument is null");
  auto elapsed = Handles<Event>::get(stop).millisecondsSince(Handles<Event>::get(start));
  if (!elapsed)
    return hipErrorNotReady;
  *milliseconds = *elapsed;
  return hipSuccess;
}

} // namespace chip::api
