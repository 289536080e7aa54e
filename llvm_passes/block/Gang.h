// A gang is a run of a block's threads that go in lock-step, with a vector lane for each.
#pragma once

#include "image/DeviceAbi.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

/// SPIR-V's longest vector. A gang's value is held in parts of this many lanes.
constexpr unsigned partLanes = 16;

struct Gang {
  /// Lanes: a power of two, and at least a warp if the kernel has warp operations.
  unsigned width;
  /// The most gangs that a block has.
  unsigned count;

  unsigned parts() const { return width / partLanes; }
};

/// For judging a kernel before its gang is chosen.
constexpr Gang anyWarp{abi::warpSize, abi::maxThreadsPerBlock / abi::warpSize};

/// Operations that exist only between the vectoriser's passes.
namespace gang {

/// `void (i1)`: the instructions that follow in this basic block run in these lanes, of which there is at least one.
constexpr const char *mask = "__chip_gang_mask";
/// `i1 (i1)`, over all lanes whether they run or not.
constexpr const char *any = "__chip_gang_any";
constexpr const char *all = "__chip_gang_all";

/// Metadata on a sign extension whose value is small in every running lane, so that it cannot wrap in between.
constexpr const char *small = "chip.small";
/// Metadata on a read that lanes may make at different times, and so with different results.
constexpr const char *apart = "chip.apart";
/// Metadata on an alloca that holds the copies of all lanes.
constexpr const char *shared = "chip.gang";

/// Once lanes are numbered, a block is one row of them, and once it is widened, one row of gangs.
constexpr const char *place = "__chip_thread_idx";
llvm::Value *createPlace(llvm::IRBuilderBase &builder);

} // namespace gang

} // namespace chip
