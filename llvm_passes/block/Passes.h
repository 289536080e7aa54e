// The vectoriser's steps, in the order in which lowerToBlockMode takes them.
#pragma once

#include "block/Gang.h"
#include "support/Target.h"

#include <optional>

namespace chip {

/// Leaves scalar values and two-way branches. The result is still in kernel form.
void normalize(llvm::Function &kernel);
/// Parts of normalize.
void expandCopies(llvm::Function &kernel);
void splitAggregates(llvm::Function &kernel);
void normalizeLoops(llvm::Function &kernel);

/// Why a normalised kernel cannot become vector code, if it cannot.
std::optional<std::string> findObstacle(llvm::Function &kernel, const Target &target);

/// How a block's threads are dealt to lanes.
class LaneLayout {
public:
  LaneLayout(llvm::Function &kernel, const Target &target);

  /// Computes the thread indices from gang::place.
  void numberLanes() const;
  /// Ends at once the lanes that stand for no thread.
  void dismissSpareLanes(Gang gang) const;

  unsigned mostLanes() const;
  llvm::Value *countLanes(llvm::IRBuilder<> &builder) const;
  /// The kernel has operations that need a whole warp in one gang.
  bool needsWarps() const { return warps; }

private:
  llvm::Function &kernel;
  const Target &target;
  bool warps;
  /// Lanes from one row of the block to the next, where that is more than the row's threads.
  std::optional<unsigned> pitch;
};

/// Returns the new functions, which are to be inlined once the kernel is widened.
llvm::SmallVector<llvm::Function *> outlineSerialLoops(llvm::Function &kernel);

/// Unrolls loops in which each thread walks along its own row. Returns whether there were any.
bool unrollRows(llvm::Function &kernel, bool smallAllocations);

/// The fastest gang in which lock-step gives CUDA's results. Rewrites the kernel if there is none as it stands.
Gang chooseGang(llvm::Function &kernel, const LaneLayout &lanes, bool walksRows, Target &target);

/// Has gangs take turns in loops that stride through memory together.
void interleaveGangs(llvm::Function &kernel, Gang gang);
/// Gives each lane its own local variables.
void layOutVariables(llvm::Function &kernel, Gang gang);
/// Rewrites 32-bit indices so that neighbouring lanes' addresses are provably neighbours.
void simplifyIndices(llvm::Function &kernel, Gang gang, bool smallAllocations);
/// Makes one access of those to neighbouring fields, where lanes would otherwise gather each.
void mergeFields(llvm::Function &kernel, Gang gang);
/// Makes every branch uniform, with masks for the lanes that take part.
void linearize(llvm::Function &kernel, Gang gang);
/// Turns the code for one lane into code for a gang.
void widen(llvm::Function &kernel, Gang gang, const Capabilities &capabilities);
/// Has one work-item run all gangs, which take turns at barriers.
void scheduleGangs(llvm::Function &kernel, Gang gang, const LaneLayout &lanes, Target &target);
/// Keeps drivers from turning shared memory into registers, which they do with long series of permutes.
void keepSharedInMemory(llvm::Function &kernel, const Target &target);

// The scheduler's kernels take these steps too.
/// Where blocks may wait for each other, starts them in order, and has a work-item run several in turns.
void overlapBlocks(llvm::Function &kernel, Target &target);
/// Puts what a driver's stack cannot hold in a frame of image/FrameAbi.h.
void moveLargeVariables(llvm::Function &kernel, Target &target);

} // namespace chip
