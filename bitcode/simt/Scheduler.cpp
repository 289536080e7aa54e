// The loops in which one work-item runs every thread of a block.
#include "simt/Release.h"

constexpr unsigned maxIdleRounds = 64;

template <class Visit> static void forEachThread(unsigned width, unsigned height, unsigned depth, Visit visit) {
  for (unsigned z = 0; z < depth; z++)
    for (unsigned y = 0; y < height; y++)
      for (unsigned x = 0; x < width; x++)
        visit((z * height + y) * width + x, x, y, z);
}

CHIP_EXPORT void __chip_schedule_independent(unsigned width, unsigned height, unsigned depth) {
  forEachThread(width, height, depth, [](unsigned thread, unsigned x, unsigned y, unsigned z) {
    SyncRequest request = {startSite, 0, 0, 0};
    __chip_resume(&request, thread, x, y, z);
  });
}

CHIP_EXPORT void __chip_schedule_barriers(unsigned width, unsigned height, unsigned depth) {
  uint16_t sites[maxThreadsPerBlock];
  for (unsigned thread = 0; thread < width * height * depth; thread++)
    sites[thread] = startSite;
  for (unsigned waiting = startSite; waiting != exitSite;) {
    waiting = exitSite;
    forEachThread(width, height, depth, [&](unsigned thread, unsigned x, unsigned y, unsigned z) {
      SyncRequest request = {sites[thread], 0, 0, 0};
      if (request.site == exitSite)
        return;
      __chip_resume(&request, thread, x, y, z);
      waiting |= sites[thread] = request.site;
    });
  }
}

static unsigned stuckLanes(WarpInMemory &warp) {
  return warp.where([](SyncRequest request) { return is<SyncKind::Yield>(request.kind()) && request.value == Stuck; });
}

/// Ends the warp, but for one of `lanes`, which is to report a deadlock.
static Release giveUp(WarpInMemory &warp, unsigned lanes) {
  unsigned reporter = lanes & -lanes;
  warp.update(~0u, [](SyncRequest &request) { request.site = exitSite; });
  warp.update(reporter, [](SyncRequest &request) { request.site = deadlockSite; });
  return {reporter};
}

CHIP_EXPORT void __chip_schedule_warps(unsigned width, unsigned height, unsigned depth) {
  unsigned threads = width * height * depth, warps = (threads + warpSize - 1) / warpSize;
  SyncRequest requests[maxThreadsPerBlock];
  unsigned runnable[maxThreadsPerBlock / warpSize];
  for (unsigned thread = 0; thread < warps * warpSize; thread++)
    requests[thread] = {thread < threads ? startSite : exitSite, 0, 0, 0};

  // Counts the latest rounds in which none but stuck threads ran.
  unsigned idleRounds = 0;
  Stall stall;
  for (bool busy = false, live = true; live; idleRounds++) {
    bool barrierOpens = !busy, hopeless = occurs(SyncKind::Yield) && idleRounds > maxIdleRounds;
    busy = live = false;
    for (unsigned index = 0; index < warps; index++) {
      WarpInMemory warp = {requests + index * warpSize, warpSize};
      unsigned first = barrierOpens ? lanesAtBarrier(warp) : runnable[index];
      Release release = hopeless && first ? giveUp(warp, first) : Release{first};
      live |= release.lanes || !barrierOpens;
      while (release.lanes && !release.yielded) {
        for (unsigned lanes = release.lanes; lanes; lanes &= lanes - 1) {
          unsigned thread = index * warpSize + __builtin_ctz(lanes), row = thread / width;
          __chip_resume(requests + thread, thread, thread % width, row % height, row / height);
        }
        release = releaseLanes(warp);
        if (release.deadlocked)
          release = giveUp(warp, release.lanes);
      }
      if (release.lanes != first || (first && first != stuckLanes(warp)))
        idleRounds = 0;
      runnable[index] = release.lanes;
      busy |= release.yielded;
    }
    stall.endRound(busy);
  }
}
