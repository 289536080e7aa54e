// The builtins as PTX instructions. Those named _instruction are used only on chips that have them.
#include "Primitives.h"

#define NVVM(result, name, parameters, intrinsic) result name parameters asm("llvm.nvvm." intrinsic)

NVVM(unsigned, laneRegister, (), "read.ptx.sreg.laneid");
NVVM(unsigned long long, clockRegister, (), "read.ptx.sreg.clock64");
NVVM(void, barrier, (), "barrier0");
NVVM(int, barrierCount, (int), "barrier0.popc");
NVVM(void, warpBarrier, (unsigned), "bar.warp.sync");
NVVM(unsigned, activeMask, (), "activemask");
NVVM(unsigned, ballot, (unsigned, bool), "vote.ballot.sync");
NVVM(unsigned, shuffleIndex, (unsigned, unsigned, unsigned, unsigned), "shfl.sync.idx.i32");
NVVM(unsigned, shuffleUp, (unsigned, unsigned, unsigned, unsigned), "shfl.sync.up.i32");
NVVM(unsigned, shuffleDown, (unsigned, unsigned, unsigned, unsigned), "shfl.sync.down.i32");
NVVM(unsigned, shuffleXor, (unsigned, unsigned, unsigned, unsigned), "shfl.sync.bfly.i32");
NVVM(unsigned, matchAny, (unsigned, unsigned), "match.any.sync.i32");
NVVM(unsigned, reduceAdd, (unsigned, unsigned), "redux.sync.add");
NVVM(unsigned, reduceMin, (unsigned, unsigned), "redux.sync.min");
NVVM(unsigned, reduceMax, (unsigned, unsigned), "redux.sync.max");
NVVM(unsigned, reduceUnsignedMin, (unsigned, unsigned), "redux.sync.umin");
NVVM(unsigned, reduceUnsignedMax, (unsigned, unsigned), "redux.sync.umax");
NVVM(unsigned, reduceAnd, (unsigned, unsigned), "redux.sync.and");
NVVM(unsigned, reduceOr, (unsigned, unsigned), "redux.sync.or");
NVVM(unsigned, reduceXor, (unsigned, unsigned), "redux.sync.xor");
NVVM(void, fenceBlock, (), "membar.cta");
NVVM(void, fenceDevice, (), "membar.gl");
NVVM(void, fenceSystem, (), "membar.sys");
NVVM(void, nanosleep, (unsigned), "nanosleep");
NVVM(bool, isShared, (const void *), "isspacep.shared");
NVVM(bool, isLocal, (const void *), "isspacep.local");

using chip::abi::warpSize;

CHIP_EXPORT unsigned __chip_lane_id() { return laneRegister(); }
CHIP_EXPORT unsigned long long __chip_clock() { return clockRegister(); }
CHIP_EXPORT void __chip_barrier() { barrier(); }
CHIP_EXPORT int __chip_barrier_count(int predicate) { return barrierCount(predicate); }
CHIP_EXPORT void __chip_sync_warp(unsigned mask) { warpBarrier(mask); }
CHIP_EXPORT unsigned __chip_active_mask() { return activeMask(); }
CHIP_EXPORT unsigned __chip_ballot(unsigned mask, int predicate) { return ballot(mask, predicate); }
CHIP_EXPORT unsigned __chip_match_any_instruction(unsigned mask, unsigned value) { return matchAny(mask, value); }
CHIP_EXPORT void __chip_sleep_instruction(unsigned nanoseconds) { nanosleep(nanoseconds); }
CHIP_EXPORT void __chip_sleep(unsigned) {}

CHIP_EXPORT unsigned __chip_read_lane(unsigned mask, unsigned value, unsigned lane) {
  return shuffleIndex(mask, value, lane, warpSize - 1);
}

CHIP_EXPORT unsigned __chip_shuffle(unsigned mask, unsigned value, unsigned operand, unsigned width, int mode) {
  unsigned segments = (warpSize - width) << 8, clamped = segments | (warpSize - 1);
  switch (mode) {
  case __CHIP_SHUFFLE_INDEX: return shuffleIndex(mask, value, operand, clamped);
  case __CHIP_SHUFFLE_UP: return shuffleUp(mask, value, operand, segments);
  case __CHIP_SHUFFLE_DOWN: return shuffleDown(mask, value, operand, clamped);
  default: return shuffleXor(mask, value, operand, clamped);
  }
}

CHIP_EXPORT unsigned __chip_reduce_instruction(unsigned mask, unsigned value, int op) {
  switch (op) {
  case __CHIP_REDUCE_ADD: return reduceAdd(value, mask);
  case __CHIP_REDUCE_MIN: return reduceMin(value, mask);
  case __CHIP_REDUCE_MAX: return reduceMax(value, mask);
  case __CHIP_REDUCE_UMIN: return reduceUnsignedMin(value, mask);
  case __CHIP_REDUCE_UMAX: return reduceUnsignedMax(value, mask);
  case __CHIP_REDUCE_AND: return reduceAnd(value, mask);
  case __CHIP_REDUCE_OR: return reduceOr(value, mask);
  default: return reduceXor(value, mask);
  }
}

CHIP_EXPORT void __chip_fence(int scope) {
  if (scope == __CHIP_SCOPE_BLOCK)
    fenceBlock();
  else if (scope == __CHIP_SCOPE_DEVICE)
    fenceDevice();
  else
    fenceSystem();
}

CHIP_EXPORT int __chip_space_of(const void *pointer) {
  return isShared(pointer) ? __CHIP_SPACE_SHARED : isLocal(pointer) ? __CHIP_SPACE_LOCAL : __CHIP_SPACE_GLOBAL;
}
