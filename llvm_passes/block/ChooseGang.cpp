// Wide gangs share more scalar work, hide latency and meet fewer barriers. They also need more registers and code.
#include "block/LockStep.h"
#include "block/Passes.h"
#include "image/DeviceAbi.h"
#include "simt/SyncPoints.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

constexpr unsigned widestGang = 256;
/// For code that has no barriers to remove and little latency to hide.
constexpr unsigned plainGang = 64;
/// Where all lanes wait for the one whose data keeps it longest in a loop.
constexpr unsigned raggedGang = 64;
/// In operations. Out-of-order execution overlaps gangs whose code is shorter.
constexpr int longChain = 128;
/// What prefetchers follow.
constexpr unsigned mostStreams = 32;
/// In instructions. Drivers' compile time grows with it; a variant that is compiled in the background gets twice this.
constexpr unsigned codeBudget = 2000;
constexpr uint64_t maxGangVariableBytes = 16 << 10;

unsigned laneBits(const Value &value, const Shapes &shapes) {
  Type *type = value.getType();
  if (type->isVoidTy() || type->isAggregateType() || type->isIntegerTy(1) || !shapes.of(&value).isVarying())
    return 0;
  return type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getFixedValue();
}

unsigned estimateCode(Function &kernel, const Shapes &shapes) {
  unsigned size = 0;
  for (Instruction &instruction : instructions(kernel)) {
    const Shape &shape = shapes.of(&instruction);
    if (isa<StoreInst>(instruction) || (!instruction.getType()->isVoidTy() && shape.isVarying()))
      size += shapes.gang.parts();
    else if (!shape.isVarying() && !shape.isConstant())
      size += shapes.gang.width / shape.group();
  }
  return size;
}

uint64_t variableBytes(Function &kernel) {
  uint64_t bytes = 0;
  for (Instruction &instruction : instructions(kernel))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      bytes += *variable->getAllocationSize(kernel.getDataLayout());
  return bytes;
}

/// The most bits that a lane holds at once in `blocks`, not counting values that only pass by.
unsigned pressure(ArrayRef<BasicBlock *> blocks, const Shapes &shapes) {
  SmallPtrSet<const Value *, 32> live;
  unsigned bits = 0, most = 0;
  auto use = [&](const Value *value) {
    if (live.insert(value).second)
      most = std::max(most, bits += laneBits(*value, shapes));
  };
  for (const PHINode &phi : blocks.front()->phis())
    use(phi.getIncomingValueForBlock(blocks.back()));
  for (const BasicBlock *block : reverse(blocks))
    for (const Instruction &instruction : reverse(*block)) {
      if (live.erase(&instruction))
        bits -= laneBits(instruction, shapes);
      if (!isa<PHINode>(instruction) || block != blocks.front())
        for_each(instruction.operand_values(), use);
    }
  return most;
}

/// The cache lines that one trip of `loop` touches.
unsigned linesPerTrip(const Loop &loop, const Shapes &shapes) {
  unsigned bits = 0;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (isa<LoadInst, StoreInst>(instruction))
        bits += laneBits(isa<LoadInst>(instruction) ? instruction : *instruction.getOperand(0), shapes);
  return bits * shapes.gang.width / 512;
}

/// Spills are cheap beside the latency of long chains and the cost of barriers, and dear in a tight loop.
bool isWorthwhile(Function &kernel, const BlockTree &tree, const Shapes &shapes, const Target &target,
                  bool removesBarriers) {
  unsigned width = shapes.gang.width, vectorBits = target.capabilities.vectorBits;
  double registerBits = (vectorBits >= 512 ? 32 : 16) * vectorBits;
  auto fits = [&](ArrayRef<BasicBlock *> blocks, double spills) {
    return pressure(blocks, shapes) * width <= spills * (removesBarriers ? 2 : 1) * registerBits;
  };
  auto varies = [&](const Instruction &instruction) { return laneBits(instruction, shapes) != 0; };
  bool isHot = target.variant.grid || !target.variant.values.empty();
  if (estimateCode(kernel, shapes) > codeBudget * (isHot ? 2 : 1) ||
      variableBytes(kernel) * width > maxGangVariableBytes)
    return false;
  // Older programs count on a warp's lock-step without saying so.
  if (width == abi::warpSize)
    return true;
  if (tree.loops().empty()) {
    bool isLong = count_if(instructions(kernel), varies) >= longChain;
    return removesBarriers || (fits(tree.order(), isLong ? 2 : 1) && (isLong || width <= plainGang));
  }
  return all_of(tree.loops().getLoopsInPreorder(), [&](const Loop *loop) {
    if (!fits(tree.blocksOf(*tree.nodeOf(loop->getHeader()).body), loop->isInnermost() ? 1 : 1.5))
      return false;
    bool streams = loop->isInnermost() && !removesBarriers && none_of(loop->getHeader()->phis(), varies);
    return !(streams && linesPerTrip(*loop, shapes) > mostStreams) && (width <= raggedGang || !shapes.isRagged(*loop));
  });
}

} // namespace

Gang chooseGang(Function &kernel, const LaneLayout &lanes, bool walksRows, Target &target) {
  auto gangOf = [&](unsigned width) {
    return Gang{width, static_cast<unsigned>(divideCeil(lanes.mostLanes(), width))};
  };
  BlockTree tree(kernel);
  bool barriers = any_of(instructions(kernel), [](Instruction &next) { return syncKindOf(next) == SyncKind::Barrier; });
  unsigned narrowest = lanes.needsWarps() ? abi::warpSize : partLanes;
  // Each lane that walks a row keeps a cache line, often in the same set as the others.
  unsigned widest = target.variant.block && !walksRows ? widestGang : abi::warpSize;
  // No more than an eighth of the lanes are spare.
  while (widest > narrowest && 8 * alignTo(lanes.mostLanes(), widest) > 9 * alignTo(lanes.mostLanes(), narrowest))
    widest /= 2;

  for (unsigned width = widest; width >= narrowest; width /= 2) {
    Shapes shapes(kernel, gangOf(width), &tree);
    if (isLockStepExact(shapes) &&
        (width == narrowest || isWorthwhile(kernel, tree, shapes, target, barriers && shapes.gang.count == 1))) {
      target.remarks.push_back("vectorised, " + std::to_string(width) + " threads at a time");
      return shapes.gang;
    }
  }
  target.remarks.emplace_back("vectorised with slower waits: threads of one warp may wait at different places");
  gatherWaits(kernel, gangOf(narrowest), target);
  return gangOf(narrowest);
}

} // namespace chip
