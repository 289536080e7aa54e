// The places where a thread may have to wait for others.
#pragma once

#include "image/SyncRequest.h"
#include "support/Target.h"

#include <llvm/IR/Instructions.h>

#include <optional>

namespace llvm {
class LoopInfo;
}

namespace chip {

using abi::SyncKind;

/// `void ()`: lanes on the same path meet here, and see each other's earlier stores.
constexpr llvm::StringLiteral convergeBuiltin = "__chip_converge";
/// `void (i32 patience)`: this thread is polling, so other warps must get to run. If its abi::Patience is not 0, so
/// must the lanes of its own warp that wait for it to catch up.
constexpr llvm::StringLiteral yieldBuiltin = "__chip_yield";

/// Writes `barrier_count` in terms of plain barriers.
void expandBarrierCounts(llvm::Module &module, Target &target);

/// Makes explicit the waits that GPUs provide unasked: warps in lock-step at volatile shared accesses, progress while
/// a thread polls, reconvergence before a loop's next trip, and blocks that start in order. Leaves loops natural and
/// simplified. Idempotent.
void markSyncPoints(llvm::Module &module, Target &target);

std::optional<SyncKind> syncKindOf(const llvm::Instruction &instruction);
inline bool isWarpLevel(const llvm::CallInst *point) { return syncKindOf(*point) != SyncKind::Barrier; }

/// Reverse post-order in which each loop is contiguous. Lanes reconverge by letting the earliest go first.
std::vector<llvm::BasicBlock *> orderBlocks(llvm::Function &function, const llvm::LoopInfo &loops);

/// In the order of orderBlocks.
std::vector<llvm::CallInst *> findSyncPoints(llvm::Function &function);

} // namespace chip
