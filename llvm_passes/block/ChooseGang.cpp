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
/// For a kernel that has neither barriers to remove nor loops to speed up.
constexpr unsigned plainGang = 32;
/// In instructions. Drivers' compile time grows with it.
constexpr unsigned codeBudget = 1500;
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

/// What the loop carries from trip to trip stays in half the registers, and few lanes idle until the last is done.
bool suits(const Loop &loop, const Shapes &shapes, const Capabilities &capabilities) {
  unsigned bits = 0, registers = capabilities.vectorBits >= 512 ? 32 : 16;
  for (const PHINode &phi : loop.getHeader()->phis())
    bits += laneBits(phi, shapes);
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  bool ragged = any_of(exiting, [&](BasicBlock *block) {
    return !shapes.comparesIndices(cast<BranchInst>(block->getTerminator())->getCondition());
  });
  return bits * shapes.gang.width <= registers / 2 * capabilities.vectorBits &&
         (!ragged || shapes.gang.width <= plainGang);
}

bool isWorthwhile(Function &kernel, const BlockTree &tree, const Shapes &shapes, const Capabilities &capabilities) {
  return estimateCode(kernel, shapes) <= codeBudget &&
         variableBytes(kernel) * shapes.gang.width <= maxGangVariableBytes &&
         all_of(tree.loops().getLoopsInPreorder(),
                [&](const Loop *loop) { return !loop->isInnermost() || suits(*loop, shapes, capabilities); });
}

} // namespace

Gang chooseGang(Function &kernel, const LaneLayout &lanes, Target &target) {
  auto gangOf = [&](unsigned width) {
    return Gang{width, static_cast<unsigned>(divideCeil(lanes.mostLanes(), width))};
  };
  BlockTree tree(kernel);
  bool barriers = any_of(instructions(kernel), [](Instruction &next) { return syncKindOf(next) == SyncKind::Barrier; });
  unsigned narrowest = lanes.needsWarps() ? abi::warpSize : partLanes, widest = plainGang;
  if (target.variant.block && (barriers || !tree.loops().empty()))
    widest = widestGang;
  // No more than an eighth of the lanes are spare.
  while (widest > narrowest && 8 * alignTo(lanes.mostLanes(), widest) > 9 * alignTo(lanes.mostLanes(), narrowest))
    widest /= 2;

  for (unsigned width = widest; width >= narrowest; width /= 2) {
    Shapes shapes(kernel, gangOf(width), &tree);
    if (isLockStepExact(shapes) && (width == narrowest || isWorthwhile(kernel, tree, shapes, target.capabilities)))
      return gangOf(width);
  }
  target.remarks.emplace_back("vectorised with slower waits: threads of one warp may wait at different places");
  gatherWaits(kernel, target);
  return gangOf(lanes.needsWarps() ? abi::warpSize : partLanes);
}

} // namespace chip
