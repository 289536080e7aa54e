#include "specialize/MergePlan.h"

#include "specialize/BlockDependence.h"
#include "support/LaunchInfo.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

/// What a compute unit runs at once.
constexpr double residentThreads = 2048;
// Past these, fewer threads would be resident.
constexpr uint64_t mostSharedBytesPerThread = 128, mostSharedBytes = 24 << 10, mostRegisters = 96;
constexpr uint64_t registersPerBlock = 65536;
constexpr uint64_t mostInstructions = 2400;
/// For each thread. More only crowd the cache.
constexpr uint64_t enoughBytesInFlight = 24;

/// The largest factor that leaves the device `rounds` times as many threads as it runs at once.
unsigned factorLeaving(double rounds, const Target &target) {
  double threads =
      static_cast<double>(target.variant.grid->count()) * static_cast<double>(target.variant.block->count());
  double most = target.capabilities.mode == ExecutionMode::Ptx ? 8 : 2;
  return bit_floor(static_cast<unsigned>(
      std::clamp(threads / (rounds * residentThreads * target.capabilities.computeUnits), 1.0, most)));
}

/// Something that each block needs for itself, beside something that they share.
struct Demand {
  uint64_t own = 0, common = 0;

  uint64_t of(unsigned blocks) const { return own * blocks + common; }
};

class Estimate {
public:
  Estimate(Function &kernel, const LoopInfo &loops, unsigned axis) : loops(loops), dependence(kernel, axis) {
    for (GlobalVariable &variable : kernel.getParent()->globals())
      add(sharedBytes, variable, kernel.getDataLayout().getTypeAllocSize(variable.getValueType()));
    for (BasicBlock *block : ReversePostOrderTraversal(&kernel))
      for (Instruction &instruction : *block) {
        if (auto *load = dyn_cast<LoadInst>(&instruction); load && !parameterOffset(*load))
          add(loadedBytes, *load, kernel.getDataLayout().getTypeStoreSize(load->getType()));
        places[&instruction] = order.size();
        order.push_back(&instruction);
        add(work, instruction, costOf(instruction) << 4 * std::min(loops.getLoopDepth(block), 4u));
      }
    size = order.size();
    for (const BlockDependence::Region &region : dependence.regions)
      for (BasicBlock *block : region.blocks)
        size += block->size();
  }

  bool fits(unsigned factor, const Target &target) const {
    uint64_t room = std::min<uint64_t>({mostSharedBytesPerThread * target.variant.block->count(), mostSharedBytes,
                                        target.capabilities.localMemoryBytes / 2});
    return dependence.canRunInStep && sharedBytes.of(factor) <= room && size * factor <= mostInstructions &&
           registers(factor) <= std::min(mostRegisters, registersPerBlock / target.variant.block->count());
  }

  /// The share of the work that remains.
  double cost(unsigned factor) const {
    return static_cast<double>(work.of(factor)) / static_cast<double>(work.of(1) * factor);
  }

  bool keepsMemoryBusy() const { return loadedBytes.own >= enoughBytesInFlight; }

private:
  void add(Demand &demand, Value &value, uint64_t amount) const {
    (dependence.varying.contains(&value) ? demand.own : demand.common) += amount;
  }

  /// A load that is aligned beyond its size will share an instruction with its neighbours.
  static uint64_t costOf(Instruction &instruction) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (load && load->getAlign().value() > load->getDataLayout().getTypeStoreSize(load->getType()))
      return 2;
    return instruction.mayReadOrWriteMemory() ? 8 : 1;
  }

  /// A value that a loop uses lives until the loop ends.
  size_t lastUse(Instruction &value) const {
    size_t last = places.lookup(&value);
    for (Use &use : value.uses()) {
      auto *phi = dyn_cast<PHINode>(use.getUser());
      Instruction *user = phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
      last = std::max(last, places.lookup(user));
      for (Loop *loop = loops.getLoopFor(user->getParent()); loop && !loop->contains(&value);
           loop = loop->getParentLoop())
        for (BasicBlock *block : loop->blocks())
          last = std::max(last, places.lookup(block->getTerminator()));
    }
    return last;
  }

  /// Parameters and constant offsets are operands of the instructions that use them.
  static bool needsRegister(Instruction &value) {
    if (auto *load = dyn_cast<LoadInst>(&value))
      return !parameterOffset(*load);
    if (isa<GetElementPtrInst>(value))
      return !isa<Constant>(value.getOperand(value.getNumOperands() - 1));
    return value.getType()->isSized() && !isa<AddrSpaceCastInst>(value);
  }

  uint64_t registers(unsigned factor) const {
    std::vector<uint64_t> released(order.size());
    uint64_t live = 0, most = 0;
    for (auto [place, value] : enumerate(order)) {
      Demand words;
      if (needsRegister(*value))
        add(words, *value, value->getDataLayout().getTypeSizeInBits(value->getType()) / 32);
      released[lastUse(*value)] += words.of(factor);
      live += words.of(factor) - released[place];
      most = std::max(most, live);
    }
    return most;
  }

  const LoopInfo &loops;
  BlockDependence dependence;
  std::vector<Instruction *> order;
  DenseMap<Instruction *, size_t> places;
  Demand sharedBytes, loadedBytes, work;
  uint64_t size = 0;
};

} // namespace

unsigned largestMergeFactor(const Target &target) {
  const Variant &variant = target.variant;
  if (target.capabilities.mode == ExecutionMode::Block || !variant.grid || !variant.block || variant.cooperative)
    return 1;
  return factorLeaving(2, target);
}

MergePlan planMerge(Function &kernel, const Target &target) {
  if (2 * kernel.getInstructionCount() > mostInstructions)
    return {};
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  MergePlan best;
  double leastCost = 2;
  for (unsigned axis = 0; axis < 3; axis++) {
    unsigned factor = std::min(largestMergeFactor(target), bit_floor((*target.variant.grid)[axis] / 4));
    if (factor < 2)
      continue;
    Estimate estimate(kernel, loops, axis);
    bool sharesLittle = estimate.cost(factor) > 0.85;
    // Long threads make a half-empty last round expensive, which only shared work makes up for.
    if (sharesLittle && !loops.empty())
      factor = std::min(factor, factorLeaving(8, target));
    else if (sharesLittle && estimate.keepsMemoryBusy())
      continue;
    while (factor > 1 && !estimate.fits(factor, target))
      factor /= 2;
    if (factor > 1 && estimate.cost(factor) < leastCost) {
      best = {axis, factor};
      leastCost = estimate.cost(factor);
    }
  }
  return best;
}

} // namespace chip
