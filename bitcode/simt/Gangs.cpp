// The loops in which one work-item runs every gang of a vectorised block.
#include "simt/Release.h"

/// One loop counts gangs and the other blocks.
CHIP_EXPORT void __chip_run_gangs(unsigned outerCount, unsigned innerCount) {
  for (unsigned outer = 0; outer < outerCount; outer++)
    for (unsigned inner = 0; inner < innerCount; inner++) {
      SyncRequest request;
      request.site = startSite;
      __chip_resume(&request, outer, inner);
    }
}

/// A gang stops at barriers and yields. A barrier opens after a round in which none has yielded.
CHIP_EXPORT void __chip_run_gangs_in_turns(unsigned count) {
  // Padded rows give a block up to twice as many lanes as threads, and a gang has at least 16.
  uint16_t sites[2 * maxThreadsPerBlock / 16];
  for (unsigned gang = 0; gang < count; gang++)
    sites[gang] = startSite;
  Stall stall;
  for (bool yielded = false, live = true; live; stall.endRound(yielded)) {
    SyncKind runs = yielded ? SyncKind::Yield : SyncKind::Barrier;
    yielded = live = false;
    for (unsigned gang = 0; gang < count; gang++) {
      SyncRequest request = {sites[gang], 0, 0, 0};
      if (request.kind() == runs)
        __chip_resume(&request, gang);
      sites[gang] = request.site;
      yielded |= request.kind() == SyncKind::Yield;
      live |= request.site != exitSite;
    }
  }
}
