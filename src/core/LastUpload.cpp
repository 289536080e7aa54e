#include "core/LastUpload.h"

#include "core/StreamSet.h"

namespace chip {

bool LastUpload::leave(Timeline &uploader, uint64_t earlier) {
  // Nothing would settle it for commands that a program gives the driver itself.
  for (const Timeline &other : uploader.device().streams())
    if (other.exported)
      return false;
  auto followsOnlyUploads = [&] {
    return (!end.timeline || end.timeline == &uploader) && (uploader.hasReached(earlier) || end.sequence == earlier);
  };
  std::unique_lock lock(mutex);
  if (!followsOnlyUploads())
    return false;
  lock.unlock();
  Marker now = uploader.mark();
  lock.lock();
  if (now.sequence != earlier + 1 || !followsOnlyUploads())
    return false;
  end = std::move(now);
  timeline = &uploader;
  return true;
}

void LastUpload::await() {
  std::unique_lock lock(mutex);
  Marker awaited = end;
  lock.unlock();
  awaited.await();
  lock.lock();
  if (end.timeline == awaited.timeline && end.sequence == awaited.sequence) {
    end = {};
    timeline = nullptr;
  }
}

} // namespace chip
