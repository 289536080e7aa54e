#include "block/Shapes.h"

#include "image/DeviceAbi.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>

using namespace llvm;

namespace chip {

bool isArithmeticCall(const CallInst &call) { return isTriviallyVectorizable(call.getIntrinsicID()); }

Shapes::Shapes(Function &function, Gang gang, const BlockTree *tree) : gang(gang) {
  ReversePostOrderTraversal<Function *> order(&function);
  // Shapes start at their best and only phis feed back, each getting worse until nothing changes.
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock *block : order) {
      for (Instruction &instruction : *block) {
        if (instruction.getType()->isVoidTy())
          continue;
        Inference result = infer(instruction);
        auto [entry, added] = inferences.try_emplace(&instruction);
        changed |= isa<PHINode>(instruction) && (added || result.shape != entry->second.shape);
        entry->second = std::move(result);
      }
      auto *branch = dyn_cast<BranchInst>(block->getTerminator());
      if (tree && branch && branch->isConditional() && !of(branch->getCondition()).isUniform() &&
          !regions.contains(block)) {
        diverge(block, *tree);
        changed = true;
      }
    }
  }
}

const Inference &Shapes::inference(const Value *value) const {
  auto [entry, added] = inferences.try_emplace(value);
  if (added && !isa<Instruction>(value)) {
    unsigned bits = shapeBits(value->getType());
    const auto *constant = dyn_cast<ConstantInt>(value);
    entry->second.shape =
        Shape::flat(gang.width, bits, gang.width, constant ? bits : 0, constant ? constant->getZExtValue() : 0);
  }
  return entry->second;
}

Inference Shapes::infer(Instruction &instruction) const {
  unsigned bits = shapeBits(instruction.getType());
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    return {inferPhi(*phi)};
  if (instruction.getType()->isAggregateType() || isa<ExtractValueInst>(instruction) ||
      instruction.hasMetadata(gang::apart))
    return {};
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return inferCall(*call);
  if (auto *load = dyn_cast<LoadInst>(&instruction)) {
    const Shape &address = of(load->getPointerOperand());
    return {address.guessed ? Shape() : Shape::flat(gang.width, bits, address.flatGroup())};
  }
  // Each thread has its own variables until they are laid out for the gang.
  if (isa<AllocaInst>(instruction))
    return {instruction.hasMetadata(gang::shared) ? Shape::flat(gang.width, bits, gang.width) : Shape()};
  if (instruction.mayReadOrWriteMemory())
    return {};
  Inference result = inferFromOperands(instruction, instruction.operands());
  if (!result.shape.isVarying() || !marksBorder(instruction))
    return result;
  result = {Shape::flat(gang.width, bits, partLanes), Check::EveryLane};
  result.shape.guessed = true;
  return result;
}

/// An integer such as `x > 0` or `y == 0 ? 0 : width`, which is the same in most parts of a gang.
bool Shapes::marksBorder(const Instruction &instruction) const {
  return isa<ZExtInst, SExtInst, SelectInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy(1) &&
         instruction.getType()->getScalarSizeInBits() >= 32 && instruction.getType()->isIntegerTy() &&
         of(instruction.getOperand(0)).isVarying() && comparesIndices(instruction.getOperand(0)) &&
         all_of(drop_begin(instruction.operand_values()),
                [&](const Value *arm) { return of(arm).isFlatOver(partLanes); });
}

Inference Shapes::inferFromOperands(Instruction &instruction, User::op_range operands) const {
  SmallVector<const Shape *> shapes;
  for (Value *operand : operands)
    shapes.push_back(&of(operand));
  return inferShape(instruction, shapes, gang.width);
}

Inference Shapes::inferCall(CallInst &call) const {
  if (isArithmeticCall(call))
    return inferFromOperands(call, call.args());
  StringRef name = calleeName(&call);
  unsigned bits = shapeBits(call.getType());
  if (name == gang::place)
    return {{gang.width, bits, gang.width, gang.count == 1 ? bits : Log2_32(gang.width),
             [](unsigned lane) { return lane; }}};
  if (std::optional<SyncKind> kind = syncKindOf(call)) {
    if (kind == SyncKind::ActiveMask)
      return {Shape::flat(gang.width, bits, abi::warpSize)};
    const Shape &choice = of(call.getArgOperand(kind == SyncKind::Ballot ? 0 : 2));
    return {choice.guessed ? Shape() : Shape::flat(gang.width, bits, std::min(choice.flatGroup(), abi::warpSize))};
  }
  bool pure = call.doesNotAccessMemory() && !call.isConvergent() &&
              all_of(call.args(), [&](Value *argument) { return of(argument).isUniform(); });
  if (pure || is_contained<StringRef>({gang::any, gang::all, "__chip_block_idx", "__chip_clock"}, name))
    return {Shape::flat(gang.width, bits, gang.width)};
  return {};
}

Shape Shapes::inferPhi(PHINode &phi) const {
  if (isDivergentJoin(phi.getParent()))
    return {};
  std::optional<Shape> shape;
  if (auto entry = inferences.find(&phi); entry != inferences.end())
    shape = entry->second.shape;
  for (Value *incoming : phi.incoming_values())
    if (isa<Instruction>(incoming) ? inferences.contains(incoming) : !isa<UndefValue>(incoming))
      shape = shape ? shape->meet(of(incoming)) : of(incoming);
  return shape.value_or(of(PoisonValue::get(phi.getType())));
}

bool Shapes::comparesIndices(const Value *condition, unsigned depth) const {
  if (!of(condition).isVarying())
    return true;
  if (const auto *comparison = dyn_cast<ICmpInst>(condition))
    return !of(comparison->getOperand(0)).isVarying() && !of(comparison->getOperand(1)).isVarying();
  constexpr unsigned deepest = 8;
  return isa<SelectInst, BinaryOperator, FreezeInst>(condition) && depth < deepest &&
         all_of(
             cast<Instruction>(condition)->operands(),
             [&](const Value *operand) { return comparesIndices(operand, depth + 1); });
}

bool Shapes::isRagged(const Loop &loop) const {
  SmallVector<BasicBlock *> exiting;
  loop.getExitingBlocks(exiting);
  return any_of(exiting, [&](BasicBlock *block) {
    return !comparesIndices(cast<BranchInst>(block->getTerminator())->getCondition());
  });
}

/// Follows both sides of the branch in the gang's order until one block is left for all lanes to wait at. A stretch is
/// named by its first block, and blocks of one stretch run the same lanes.
void Shapes::diverge(BasicBlock *branch, const BlockTree &tree) {
  DivergentRegion region;
  std::map<unsigned, BasicBlock *> stretches;
  auto join = [&](BasicBlock *block) {
    stretches[tree.placeOf(block)] = block;
    joins.insert(block);
  };
  auto separate = [&](BasicBlock *block, BasicBlock *stretch) {
    if (none_of(*block, [](const Instruction &instruction) { return syncKindOf(instruction).has_value(); }))
      return;
    separated.push_back({branch, block, {}});
    for (auto [place, other] : stretches)
      if (other != stretch)
        separated.back().waiting.push_back(tree.order()[place]);
  };
  // Without a stretch, each side starts its own.
  auto leave = [&](BasicBlock *from, BasicBlock *stretch) {
    Loop *repeated = nullptr;
    for (BasicBlock *to : successors(from)) {
      BasicBlock *own = stretch ? stretch : to;
      if (tree.placeOf(to) <= tree.placeOf(from))
        repeated = tree.loops().getLoopFor(to);
      else if (stretches.try_emplace(tree.placeOf(to), own).first->second != own)
        join(to);
    }
    if (!repeated || !repeated->contains(branch))
      return;
    divergentLoops.insert(repeated);
    for (BasicBlock *block : repeated->blocks())
      separate(block, stretch);
    SmallVector<BasicBlock *> exits;
    repeated->getExitBlocks(exits);
    for_each(exits, join);
  };
  leave(branch, nullptr);
  // A loop around the branch cannot be left behind before its latch has had its turn, which is its last.
  while (stretches.size() > 1) {
    auto [place, stretch] = *stretches.begin();
    stretches.erase(stretches.begin());
    BasicBlock *block = tree.order()[place];
    region.blocks.push_back(block);
    separate(block, stretch);
    leave(block, stretch);
  }
  regions[branch] = std::move(region);
}

} // namespace chip
