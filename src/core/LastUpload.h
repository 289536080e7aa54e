// As in CUDA, a small blocking upload returns while its bytes are still on their way to the device. Whatever could tell
// the difference, by reaching device memory outside that upload's timeline, settles it first.
#pragma once

#include "core/Timeline.h"

namespace chip {

/// One for each device. Thread-safe.
class LastUpload {
public:
  /// Takes on an upload that was submitted to `uploader` after the number `earlier`. False if the caller has to wait
  /// for it after all, because it follows other work.
  bool leave(Timeline &uploader, uint64_t earlier);

  void settle(const Timeline *except = nullptr) {
    if (const Timeline *open = timeline.load(std::memory_order_acquire); open && open != except) [[unlikely]]
      await();
  }

private:
  void await();

  std::mutex mutex;
  Marker end;
  /// That of `end`.
  std::atomic<const Timeline *> timeline{nullptr};
};

} // namespace chip
