// CUDA's synchronisation for one work-item per thread, from barriers that the whole work-group reaches.
#include "simt/Release.h"

// See llvm_passes/support/DriverBuiltins.h.
#define CHIP_COLLECTIVE __CHIP_BUILTIN __attribute__((convergent, nomerge))
CHIP_COLLECTIVE void __chip_group_barrier(void);
CHIP_COLLECTIVE void __chip_subgroup_barrier(void);
CHIP_COLLECTIVE unsigned __chip_subgroup_shuffle(unsigned value, unsigned lane);
CHIP_COLLECTIVE unsigned __chip_subgroup_ballot(unsigned predicate);

// Each loop takes `memory`, which is local and whose size its comment gives, the linear index of the calling thread,
// and the number of threads.

static unsigned lanesInWarp(unsigned thread, unsigned threads) {
  unsigned rest = threads - (thread & -warpSize);
  return rest < warpSize ? rest : warpSize;
}

static void castVote(unsigned *warp, unsigned lane, unsigned predicate) {
  reinterpret_cast<uint8_t *>(warp)[lane] = predicate != 0;
}

/// The bits of lanes that do not exist are unspecified.
static unsigned countVotes(const unsigned *warp) {
  unsigned lanes = 0;
  for (unsigned word = 0; word < warpSize / 4; word++)
    // The product gathers the low bits of four bytes at the top.
    lanes |= (warp[word] & 0x01010101) * 0x10204080 >> 28 << word * 4;
  return lanes;
}

// In the loops below, a flag is raised by storing the round's number, so it never needs clearing. If what an earlier
// block left there happens to match, the result is one idle round.

/// For barriers alone. Two words.
CHIP_EXPORT void __chip_run_barriers(unsigned *memory, unsigned, unsigned) {
  SyncRequest request = {startSite, 0, 0, 0};
  for (unsigned round = 1;; round++) {
    if (request.site != exitSite)
      __chip_resume(&request);
    // A thread may be one round ahead of another, so rounds alternate between two flags.
    unsigned &waiting = memory[round % 2];
    if (request.site != exitSite)
      waiting = round;
    __chip_group_barrier();
    if (waiting != round)
      return;
  }
}

/// For warps whose lanes stay together, without subgroups. Four words, and two for each lane of whole warps.
CHIP_EXPORT void __chip_run_whole_warps(unsigned *memory, unsigned thread, unsigned threads) {
  SyncRequest request = {startSite, 0, 0, 0};
  bool runs = true;
  for (unsigned round = 1;; round++) {
    if (runs)
      __chip_resume(&request);
    unsigned &busy = memory[round % 2], &waiting = memory[2 + round % 2];
    unsigned *warp = memory + 4 + (thread & -warpSize) * 2 + round % 2 * warpSize, lane = thread % warpSize;
    SyncKind kind = request.kind();
    if (is<SyncKind::ReadLane>(kind))
      warp[lane] = request.value;
    else if (is<SyncKind::Ballot>(kind))
      castVote(warp, lane, request.value);
    if (kind != SyncKind::Exit)
      (kind == SyncKind::Barrier ? waiting : busy) = round;
    __chip_group_barrier();
    bool barrierOpens = busy != round;
    if (barrierOpens & (waiting != round))
      return;
    unsigned existing = ~0u >> (warpSize - lanesInWarp(thread, threads));
    if (is<SyncKind::ReadLane>(kind))
      request.maskOrResult = warp[request.lane];
    else if (is<SyncKind::Ballot>(kind))
      request.maskOrResult &= existing & countVotes(warp);
    else
      request.maskOrResult = existing;
    runs = (kind != SyncKind::Exit) & ((kind != SyncKind::Barrier) | barrierOpens);
  }
}

/// For anything, without subgroups. Two words, one for each warp, and a request for each lane of whole warps.
CHIP_EXPORT void __chip_run_in_memory(unsigned *memory, unsigned thread, unsigned threads) {
  unsigned &busy = memory[0], &waiting = memory[1], &released = memory[2 + thread / warpSize];
  auto *request = reinterpret_cast<SyncRequest *>(memory + 2 + (threads + warpSize - 1) / warpSize) + thread;
  *request = {startSite, 0, 0, 0};
  bool runs = true;
  for (unsigned round = 1;; round++) {
    if (runs)
      __chip_resume(request);
    __chip_group_barrier();
    if (thread % warpSize == 0) {
      WarpInMemory warp = {request, lanesInWarp(thread, threads)};
      released = releaseLanes(warp).lanes;
      if (released)
        busy = round;
      else if (lanesAtBarrier(warp))
        waiting = round;
    }
    __chip_group_barrier();
    runs = busy == round ? released >> thread % warpSize & 1 : request->kind() == SyncKind::Barrier;
    if ((busy != round) & (waiting != round))
      return;
  }
}

namespace {

/// A warp in which each work-item keeps its own request, and all apply the rules together.
struct Subgroup {
  SyncRequest request;
  unsigned lane;

  SyncRequest at(unsigned other) const {
    return {uint16_t(__chip_subgroup_shuffle(request.site, other)), 0,
            __chip_subgroup_shuffle(request.maskOrResult, other), 0};
  }

  template <class Test> unsigned where(Test test) const { return __chip_subgroup_ballot(test(request)); }

  template <class Change> void update(unsigned lanes, Change change) {
    if (lanes >> lane & 1)
      change(request);
  }

  void exchange(unsigned lanes) {
    unsigned value = __chip_subgroup_shuffle(request.value, request.lane);
    update(lanes, [&](SyncRequest &own) { own.maskOrResult = value; });
  }

  void orderMemory() { __chip_subgroup_barrier(); }

  /// Until every lane has ended or is at a barrier, or one yields. Returns the lanes to go on with.
  unsigned run(unsigned lanes) {
    Release release = {lanes};
    do {
      update(release.lanes, [](SyncRequest &own) { __chip_resume(&own); });
      release = releaseLanes(*this);
    } while (release.lanes && !release.yielded);
    return release.lanes;
  }
};

} // namespace

/// For warps that never wait for each other. No memory.
CHIP_EXPORT void __chip_run_subgroup(unsigned *, unsigned thread, unsigned) {
  Subgroup{{startSite, 0, 0, 0}, thread % warpSize}.run(~0u);
}

/// For anything, with subgroups. Four words.
CHIP_EXPORT void __chip_run_subgroups(unsigned *memory, unsigned thread, unsigned) {
  Subgroup warp = {{startSite, 0, 0, 0}, thread % warpSize};
  for (unsigned round = 1, lanes = ~0u;; round++) {
    lanes = warp.run(lanes);
    unsigned &busy = memory[round % 2], &waiting = memory[2 + round % 2], atBarrier = lanesAtBarrier(warp);
    if (lanes | atBarrier)
      (lanes ? busy : waiting) = round;
    __chip_group_barrier();
    lanes = busy == round ? lanes : atBarrier;
    if ((busy != round) & (waiting != round))
      return;
  }
}

// For the lanes of a vectorised gang, which can itself wait for other gangs.
CHIP_COLLECTIVE void __chip_yield(unsigned patience);

CHIP_EXPORT void __chip_run_lanes_to_barriers(unsigned) {
  SyncRequest request;
  for (request.site = startSite; __chip_resume(&request), request.site != exitSite;)
    __chip_barrier();
}

CHIP_EXPORT void __chip_run_lanes(unsigned thread) {
  Subgroup warp = {{startSite, 0, 0, 0}, thread % warpSize};
  for (unsigned lanes = ~0u; lanes;) {
    lanes = warp.run(lanes);
    if (lanes) {
      __chip_yield(Patient);
      continue;
    }
    lanes = lanesAtBarrier(warp);
    if (lanes)
      __chip_barrier();
  }
}

// Warp operations that the whole block reaches together, through a word for each lane of whole warps.

CHIP_EXPORT unsigned __chip_read_lane_together(unsigned *memory, unsigned thread, unsigned value, unsigned lane) {
  memory[thread] = value;
  __chip_group_barrier();
  return memory[(thread & -warpSize) + lane];
}

CHIP_EXPORT unsigned __chip_ballot_together(unsigned *memory, unsigned thread, unsigned predicate) {
  castVote(memory + (thread & -warpSize), thread % warpSize, predicate);
  __chip_group_barrier();
  return countVotes(memory + (thread & -warpSize));
}
