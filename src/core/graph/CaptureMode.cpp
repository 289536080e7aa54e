#include "core/graph/CaptureMode.h"

#include "support/Error.h"

#include <utility>

namespace chip::graph {

namespace {

thread_local CaptureMode threadMode = CaptureMode::Global;
std::atomic<size_t> guardCount{0};

struct Guards {
  std::mutex mutex;
  std::vector<CaptureGuard *> all;
};

Guards &guards() {
  static auto *guards = new Guards;
  return *guards;
}

} // namespace

CaptureMode exchangeThreadMode(CaptureMode mode) { return std::exchange(threadMode, mode); }

void refuseUnsafeCall() {
  if (!guardCount.load(std::memory_order_relaxed) || threadMode == CaptureMode::Relaxed) [[likely]]
    return;
  std::lock_guard lock(guards().mutex);
  bool forbidden = false;
  for (CaptureGuard *guard : guards().all)
    if (guard->isOfThisThread() || (guard->mode == CaptureMode::Global && threadMode == CaptureMode::Global)) {
      guard->capture.invalidate();
      forbidden = true;
    }
  require(!forbidden, "a capture is under way whose mode forbids this call", Status::StreamCaptureUnsupported);
}

CaptureGuard::CaptureGuard(Capture &capture, CaptureMode mode) : capture(capture), mode(mode) {
  std::lock_guard lock(guards().mutex);
  guards().all.push_back(this);
  guardCount++;
}

CaptureGuard::~CaptureGuard() {
  std::lock_guard lock(guards().mutex);
  std::erase(guards().all, this);
  guardCount--;
}

} // namespace chip::graph
