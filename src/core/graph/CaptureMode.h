// While a capture guards against them, calls that its graph could not repeat are refused: allocations and waits.
#pragma once

#include "core/Capture.h"

#include <thread>

namespace chip::graph {

/// Of a capture: whose unsafe calls it forbids. Of a thread: whose captures it heeds. The numbers are the API's.
enum class CaptureMode { Global, ThreadLocal, Relaxed };

/// Returns the calling thread's earlier mode.
CaptureMode exchangeThreadMode(CaptureMode mode);

/// If captures forbid this thread's unsafe calls: invalidates them, and throws StreamCaptureUnsupported.
void refuseUnsafeCall();

/// Forbids unsafe calls for as long as it lives.
class CaptureGuard {
public:
  /// `mode` is not Relaxed.
  CaptureGuard(Capture &capture, CaptureMode mode);
  CaptureGuard(const CaptureGuard &) = delete;
  ~CaptureGuard();

  bool isOfThisThread() const { return thread == std::this_thread::get_id(); }

private:
  friend void refuseUnsafeCall();
  Capture &capture;
  CaptureMode mode;
  std::thread::id thread = std::this_thread::get_id();
};

} // namespace chip::graph
