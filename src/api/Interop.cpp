// hip_interop.h, which stands outside the API table because it must not need the API's types.
#include "api/Boundary.h"
#include "api/Submission.h"
#include "core/Event.h"
#include "core/HandleTable.h"
#include "core/Runtime.h"

#include <hip/hip_interop.h>

#include <algorithm>

namespace chip::api {

namespace {

std::shared_ptr<Stream> scratchStream(Device &device) { return Stream::create(device, Stream::Kind::NonBlocking); }

const char *backendName() {
  auto handles = scratchStream(currentDevice())->timeline().exclusively(std::mem_fn(&backend::Queue::nativeHandles));
  return reinterpret_cast<const char *>(handles[0]);
}

void giveHandles(uintptr_t stream, uintptr_t *handles, int *count) {
  require(handles || count, "both results are null");
  std::vector<uintptr_t> native = streamOf(reinterpret_cast<void *>(stream)).nativeHandles();
  if (handles)
    std::ranges::copy(native, handles);
  storeIfWanted(count, native.size());
}

void takeHandles(const uintptr_t *handles, int count) {
  require(handles && (count == 4 || count == 5), "there are four or five native handles");
  for (const auto &device : Runtime::get().devices())
    if (device->adopt({handles, static_cast<size_t>(count)}))
      return SetDevice(device->index());
  fail(Status::InvalidDevice, "the handles are not of a visible device that is still unused");
}

void *nativeEventOf(void *handle) {
  Event &event = Handles<Event>::get(handle);
  // An event that was reached when it was recorded has no driver's event.
  auto signal = event.marker().signal;
  event.exported = signal ? signal : scratchStream(event.device())->mark(true).signal;
  return event.exported->nativeHandle();
}

void *eventFrom(void *native) {
  require(native, "the native event is null");
  auto stream = scratchStream(currentDevice());
  auto signal = currentDevice().context().adoptSignal(native);
  stream->begin().submit("interop", "native event", [&](backend::Queue &queue) { queue.waitFor(signal); });
  hipEvent_t event;
  EventCreate(&event);
  Handles<Event>::get(event).record(*stream);
  return event;
}

} // namespace

} // namespace chip::api

using namespace chip::api;

const char *hipGetBackendName() { return get({__func__, true}, backendName); }

int hipGetBackendNativeHandles(uintptr_t stream, uintptr_t *handles, int *count) {
  return call({__func__, true}, giveHandles, stream, handles, count);
}

int hipInitFromNativeHandles(const uintptr_t *handles, int count) {
  return call({__func__, true}, takeHandles, handles, count);
}

void *hipGetNativeEventFromHipEvent(void *event) { return get({__func__, true}, nativeEventOf, event); }
void *hipGetHipEventFromNativeEvent(void *nativeEvent) { return get({__func__, true}, eventFrom, nativeEvent); }
