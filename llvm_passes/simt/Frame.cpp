#include "simt/Frame.h"

#include "support/Builtins.h"
#include "support/SpaceAnalysis.h"
#include "support/Target.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace chip {
namespace {

bool isParameterBlock(const Value *object) { return isa<Argument>(object) && cast<Argument>(object)->hasByValAttr(); }

class Body {
public:
  Body(ArrayRef<BasicBlock *> blocks, ArrayRef<BasicBlock *> resumptions)
      : resumptions(resumptions.begin(), resumptions.end()) {
    for (BasicBlock *block : blocks)
      numbers.try_emplace(block, numbers.size());
  }

  Instruction *definitionOf(Value *value) const {
    auto *instruction = dyn_cast<Instruction>(value);
    return instruction && numbers.contains(instruction->getParent()) ? instruction : nullptr;
  }

  /// The last resumption on each path from `value` to one of `uses`.
  SmallVector<BasicBlock *> resumptionsBefore(const Instruction &value, ArrayRef<Use *> uses) const {
    SetVector<BasicBlock *> seen;
    for (Use *use : uses)
      seen.insert(blockOf(*use));
    walkBack(seen, value, false);
    return to_vector(make_filter_range(seen, [&](BasicBlock *block) { return resumptions.contains(block); }));
  }

  /// The blocks on the paths from `value` to `ends`.
  BitVector blocksBetween(const Instruction &value, ArrayRef<BasicBlock *> ends) const {
    SetVector<BasicBlock *> seen(ends.begin(), ends.end());
    walkBack(seen, value, true);
    BitVector blocks(numbers.size());
    for (BasicBlock *block : seen)
      blocks.set(numbers.lookup(block));
    return blocks;
  }

  /// Whether `value` follows from the thread's index and the parameters, within `budget` instructions.
  bool isCheap(Value *value, int &budget) const {
    Instruction *instruction = definitionOf(value);
    if (!instruction)
      return true;
    StringRef callee = calleeName(instruction);
    const auto *load = dyn_cast<LoadInst>(instruction);
    bool pure = isa<CastInst, GetElementPtrInst, BinaryOperator, CmpInst, SelectInst>(instruction) ||
                callee == "__chip_thread_idx" || callee == "__chip_block_idx" || callee == "__chip_lane_id" ||
                (load && isParameterBlock(getUnderlyingObject(load->getPointerOperand())));
    budget--;
    return pure && budget >= 0 &&
           all_of(instruction->operands(), [&](Value *operand) { return isCheap(operand, budget); });
  }

  Value *recompute(Value *value, Instruction *before) const {
    Instruction *instruction = definitionOf(value);
    if (!instruction)
      return value;
    Instruction *copy = instruction->clone();
    for (Use &operand : copy->operands())
      operand = recompute(operand, before);
    copy->insertBefore(before);
    return copy;
  }

  static BasicBlock *blockOf(const Use &use) {
    const auto *phi = dyn_cast<PHINode>(use.getUser());
    return phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent();
  }

private:
  void walkBack(SetVector<BasicBlock *> &seen, const Instruction &value, bool pastResumptions) const {
    for (size_t index = 0; index < seen.size(); index++)
      if (BasicBlock *block = seen[index];
          block != value.getParent() && (pastResumptions || !resumptions.contains(block)))
        for (BasicBlock *from : predecessors(block))
          if (numbers.contains(from))
            seen.insert(from);
  }

  DenseMap<const BasicBlock *, unsigned> numbers;
  SmallPtrSet<const BasicBlock *, 16> resumptions;
};

struct Carried {
  Instruction *value;
  SmallVector<Use *> uses;
  SmallVector<BasicBlock *> resumptions;
  SmallVector<Value *> copies;
};

std::vector<Carried> findCarried(const Body &body, ArrayRef<BasicBlock *> blocks) {
  std::vector<Carried> all;
  for (BasicBlock *block : blocks) {
    for (Instruction &value : *block) {
      Carried carried{&value, {}, {}, {}};
      for (Use &use : value.uses())
        if (Body::blockOf(use) != block)
          carried.uses.push_back(&use);
      carried.resumptions = body.resumptionsBefore(value, carried.uses);
      if (!carried.resumptions.empty())
        all.push_back(std::move(carried));
    }
  }
  return all;
}

/// Values that are never kept at the same time share a slot, which on a GPU is a register. Pointers into different
/// memories do not, or they would become generic.
struct Slot {
  Type *type;
  unsigned spaces;
  Value *address;
  BitVector occupied;
};

/// Drivers' SPIR-V has no memory layout for booleans, or for integers of odd widths.
Type *storedType(Type *type) {
  return type->isIntOrIntVectorTy() ? type->getWithNewBitWidth(std::max(8u, std::bit_ceil(type->getScalarSizeInBits())))
                                    : type;
}

} // namespace

Value *Frame::allocate(Type *type, Align alignment) {
  IRBuilder<> builder(&dispatch.getFunction()->getEntryBlock().front());
  AllocaInst *array = builder.CreateAlloca(thread ? ArrayType::get(type, threads) : type, nullptr, "frame");
  array->setAlignment(alignment);
  if (!thread)
    return array;
  builder.SetInsertPoint(&dispatch);
  return builder.CreateInBoundsGEP(type, array, thread);
}

void Frame::replicate(AllocaInst &variable) {
  if (!thread)
    return;
  uint64_t size = alignTo(*variable.getAllocationSize(dispatch.getDataLayout()), variable.getAlign());
  variable.replaceAllUsesWith(
      allocate(ArrayType::get(Type::getInt8Ty(dispatch.getContext()), size), variable.getAlign()));
  variable.eraseFromParent();
}

void Frame::carryValues(ArrayRef<BasicBlock *> blocks, ArrayRef<BasicBlock *> resumptions) {
  if (resumptions.empty())
    return;
  Body body(blocks, resumptions);
  std::vector<Carried> all = findCarried(body, blocks);
  SpaceAnalysis analysis(*dispatch.getModule());
  std::vector<Slot> slots;
  for (auto &[value, uses, places, copies] : all) {
    if (int budget = 10; body.isCheap(value, budget)) {
      for (BasicBlock *place : places)
        copies.push_back(body.recompute(value, place->getTerminator()));
      continue;
    }
    Type *type = storedType(value->getType());
    BitVector range = body.blocksBetween(*value, places);
    unsigned spaces = type->isPtrOrPtrVectorTy() ? analysis.spacesOf(value) : 0;
    auto slot = find_if(slots, [&](Slot &other) {
      return other.type == type && other.spaces == spaces && !other.occupied.anyCommon(range);
    });
    if (slot == slots.end())
      slot = slots.insert(slot, {type, spaces, allocate(type, dispatch.getDataLayout().getABITypeAlign(type)), {}});
    slot->occupied |= range;
    IRBuilder<> builder(value->getParent()->getTerminator());
    builder.CreateStore(builder.CreateZExt(value, type), slot->address);
    for (BasicBlock *place : places) {
      builder.SetInsertPoint(place->getTerminator());
      copies.push_back(builder.CreateTrunc(builder.CreateLoad(type, slot->address), value->getType()));
    }
  }

  for (const auto &[value, uses, places, copies] : all) {
    SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    updater.AddAvailableValue(value->getParent(), value);
    for (auto [place, copy] : zip(places, copies))
      updater.AddAvailableValue(place, copy);
    for (Use *use : uses)
      updater.RewriteUse(*use);
  }
}

} // namespace chip
