// NVTX, ROCTX and the profiler API, which annotate CHIP_TRACE's timeline.
#include "api/Api.h"
#include "support/Trace.h"

#include <cuda/nvToolsExt.h>
#include <roctracer/roctx.h>

#include <mutex>
#include <set>

namespace {

const char *orEmpty(const char *text) { return text ? text : ""; }

const char *messageOf(const nvtxEventAttributes_t *event) {
  if (!event || event->messageType == NVTX_MESSAGE_TYPE_UNICODE || event->messageType == NVTX_MESSAGE_UNKNOWN)
    return "";
  return event->message.ascii; // A registered string is a pointer to its text.
}

/// Domains and registered strings last as long as the process.
template <class Handle> Handle keep(const char *text) {
  static std::mutex mutex;
  static auto *texts = new std::set<std::string>;
  std::lock_guard lock(mutex);
  return reinterpret_cast<Handle>(const_cast<char *>(texts->emplace(orEmpty(text)).first->c_str()));
}

} // namespace

void chip::api::ProfilerStart() { trace::mark("profiler start"); }
void chip::api::ProfilerStop() { trace::mark("profiler stop"); }

void nvtxMarkA(const char *message) { chip::trace::mark(orEmpty(message)); }
int nvtxRangePushA(const char *message) { return chip::trace::pushRange(orEmpty(message)); }
int nvtxRangePop() { return chip::trace::popRange(); }
nvtxRangeId_t nvtxRangeStartA(const char *message) { return chip::trace::startRange(orEmpty(message)); }
void nvtxRangeEnd(nvtxRangeId_t range) { chip::trace::stopRange(range); }

void nvtxMarkEx(const nvtxEventAttributes_t *event) { nvtxMarkA(messageOf(event)); }
int nvtxRangePushEx(const nvtxEventAttributes_t *event) { return nvtxRangePushA(messageOf(event)); }
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) { return nvtxRangeStartA(messageOf(event)); }

nvtxDomainHandle_t nvtxDomainCreateA(const char *name) { return keep<nvtxDomainHandle_t>(name); }
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t, const char *text) {
  return keep<nvtxStringHandle_t>(text);
}

void roctxMarkA(const char *message) { nvtxMarkA(message); }
int roctxRangePushA(const char *message) { return nvtxRangePushA(message); }
int roctxRangePop() { return nvtxRangePop(); }
roctx_range_id_t roctxRangeStartA(const char *message) { return nvtxRangeStartA(message); }
void roctxRangeStop(roctx_range_id_t range) { nvtxRangeEnd(range); }
