// What thread mode and block mode may leave in the flat form for llvm_passes/legalize to spell for a driver.
// Beside these calls, they may leave `__chip_fence`, `__chip_sleep`, `__chip_clock` and `__chip_space_of`, any LLVM
// atomic or intrinsic, allocas, and shared variables with or without an initialiser, which is ignored.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace chip::driver {

/// `i32 (i32 axis)`, with a constant axis. `__chip_thread_idx` and `__chip_block_idx` may stand for the first two.
constexpr const char *localId = "__chip_local_id";
constexpr const char *groupId = "__chip_group_id";
constexpr const char *localSize = "__chip_local_size";

/// `void ()`. Every work-item of the group reaches the same call; it orders shared and global memory.
constexpr const char *groupBarrier = "__chip_group_barrier";

// Using any of these makes the kernel require subgroups of 32. They need Capabilities::subgroups.
/// `i32 ()`: this work-item's subgroup, and its place in that.
constexpr const char *subgroupId = "__chip_subgroup_id";
constexpr const char *subgroupLane = "__chip_subgroup_lane";
/// `void ()`. Every work-item of the subgroup reaches the same call; it orders shared and global memory.
constexpr const char *subgroupBarrier = "__chip_subgroup_barrier";
/// `i32 (i32 value, i32 lane)`.
constexpr const char *subgroupShuffle = "__chip_subgroup_shuffle";
/// `i32 (i32 predicate)`: a bit for each work-item that makes this call with a predicate other than 0.
constexpr const char *subgroupBallot = "__chip_subgroup_ballot";

/// Calls one of the above, declared with the attributes that keep optimisation from moving it wrongly.
llvm::CallInst *call(llvm::IRBuilderBase &builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value *> arguments = {});

} // namespace chip::driver
