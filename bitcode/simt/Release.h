// The rules that say which waiting lanes of a warp go on, for every way of running threads in turns.
#pragma once

#include "Primitives.h"
#include "image/SyncRequest.h"

using namespace chip::abi;

/// Runs a thread from the site in `request` to its next one. The pass puts the kernel in place of this call, so a loop
/// has exactly one. The scheduler adds the thread's linear index and its index on each axis.
__CHIP_BUILTIN __attribute__((convergent)) void __chip_resume(SyncRequest *request, ...);

/// A bit for each SyncKind at which this kernel suspends. It is a constant, so the rules for other kinds fold away.
__CHIP_BUILTIN __attribute__((const)) unsigned __chip_sync_kinds(void);

/// In a loop that runs a whole block: other blocks may have a turn here.
__CHIP_BUILTIN __attribute__((convergent)) void __chip_yield(unsigned patience);

/// Lets other blocks have a turn now and then, while threads of this one go on yielding.
struct Stall {
  unsigned rounds = 0;

  void endRound(bool yielded) {
    if (yielded && ++rounds % 16 == 0)
      __chip_yield(Stalled);
  }
};

template <class... Kinds> bool occurs(Kinds... kinds) { return __chip_sync_kinds() & (... | (1u << unsigned(kinds))); }

template <SyncKind kind> bool is(SyncKind candidate) { return occurs(kind) & (candidate == kind); }

struct Release {
  unsigned lanes = 0;
  /// Some of them are polling, so other warps should run first.
  bool yielded = false;
  /// They wait for lanes that wait for them at another operation, and go on without those.
  bool deadlocked = false;
};

/// A warp whose requests one work-item can see.
struct WarpInMemory {
  SyncRequest *requests;
  unsigned size;

  SyncRequest at(unsigned lane) const { return requests[lane]; }

  template <class Test> unsigned where(Test test) const {
    unsigned lanes = 0;
#pragma nounroll
    for (unsigned lane = 0; lane < size; lane++)
      lanes |= unsigned(test(requests[lane])) << lane;
    return lanes;
  }

  template <class Change> void update(unsigned lanes, Change change) {
    for (; lanes; lanes &= lanes - 1)
      change(requests[__builtin_ctz(lanes)]);
  }

  void exchange(unsigned lanes) {
    update(lanes, [&](SyncRequest &request) { request.maskOrResult = requests[request.lane].value; });
  }

  void orderMemory() {}
};

template <class Warp> unsigned lanesAtBarrier(Warp &warp) {
  return warp.where([](SyncRequest request) { return request.kind() == SyncKind::Barrier; });
}

template <class Warp> unsigned lanesWithValue(Warp &warp) {
  return warp.where([](SyncRequest request) { return request.value != 0; });
}

template <class Warp> void answer(Warp &warp, unsigned group, SyncKind kind) {
  if (is<SyncKind::ReadLane>(kind))
    return warp.exchange(group);
  if (!is<SyncKind::Ballot>(kind) && !is<SyncKind::ActiveMask>(kind))
    return occurs(SyncKind::SyncWarp, SyncKind::Converge, SyncKind::Yield) ? warp.orderMemory() : void();
  unsigned result = is<SyncKind::Ballot>(kind) ? group & lanesWithValue(warp) : group;
  warp.update(group, [&](SyncRequest &request) { request.maskOrResult = result; });
}

/// Lanes with the same kind of operation and the same mask go on once every awaited lane of the mask is among them.
template <class Warp> unsigned releaseComplete(Warp &warp, unsigned waiting, unsigned awaited) {
  unsigned released = 0;
  while (waiting) {
    SyncRequest first = warp.at(__builtin_ctz(waiting));
    unsigned group = waiting & warp.where([&](SyncRequest request) {
      return (request.kind() == first.kind()) & (request.maskOrResult == first.maskOrResult);
    });
    waiting &= ~group;
    if (!(first.maskOrResult & awaited & ~group)) {
      answer(warp, group, first.kind());
      released |= group;
    }
  }
  return released;
}

/// The lanes at the earliest site go on, which lets them catch up with the others. Lanes that have polled for long
/// may be waiting for those ahead of them, so they hold nobody back.
template <class Warp> Release releaseEarliest(Warp &warp, unsigned waiting) {
  Release release;
  while (waiting) {
    SyncRequest earliest = {};
    for (unsigned earlier = waiting; earlier;) {
      earliest = warp.at(__builtin_ctz(earlier));
      earlier &= warp.where([&](SyncRequest request) { return request.site < earliest.site; });
    }
    unsigned group = warp.where([&](SyncRequest request) { return request.site == earliest.site; });
    answer(warp, group, earliest.kind());
    release.lanes |= group;
    bool yields = is<SyncKind::Yield>(earliest.kind());
    release.yielded |= yields;
    waiting = yields && group & lanesWithValue(warp) ? waiting & ~group : 0;
  }
  return release;
}

/// For a warp none of whose lanes is running. No lane is released only if each has ended or is at a barrier.
template <class Warp> Release releaseLanes(Warp &warp) {
  unsigned masked = 0, reconverging = 0;
  if (occurs(SyncKind::SyncWarp, SyncKind::Ballot, SyncKind::ReadLane))
    masked = warp.where([](SyncRequest request) { return hasMask(request.kind()); });
  if (occurs(SyncKind::ActiveMask, SyncKind::Converge, SyncKind::Yield))
    reconverging = warp.where([](SyncRequest request) { return reconverges(request.kind()); });
  // Lanes at a barrier could never come, and programs that name them all the same are common.
  if (unsigned lanes = releaseComplete(warp, masked, masked | reconverging))
    return {lanes};
  Release release = releaseEarliest(warp, reconverging ? reconverging : masked);
  release.deadlocked = masked && !reconverging;
  return release;
}
