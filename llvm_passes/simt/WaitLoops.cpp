#include "simt/WaitLoops.h"

#include "simt/SharedMemory.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

constexpr const char *exempt = "chip.never_waits";

const Value *stripBitCasts(const Value *value) {
  while (const auto *cast = dyn_cast<BitCastInst>(value))
    value = cast->getOperand(0);
  return value;
}

/// An exchange that next expects whatever it last found fails only when another thread has made progress.
bool isRetry(const AtomicCmpXchgInst &exchange) {
  const auto *expected = dyn_cast<PHINode>(stripBitCasts(exchange.getCompareOperand()));
  return expected && any_of(expected->incoming_values(), [&](const Value *incoming) {
           const auto *found = dyn_cast<ExtractValueInst>(stripBitCasts(incoming));
           return found && found->getAggregateOperand() == &exchange;
         });
}

/// A counter whose old value is used, not only compared, hands out work.
bool takesTicket(const AtomicRMWInst &update) {
  const auto *step = dyn_cast<ConstantInt>(update.getValOperand());
  return (update.getOperation() == AtomicRMWInst::Add || update.getOperation() == AtomicRMWInst::Sub) && step &&
         !step->isZero() && !all_of(update.users(), IsaPred<ICmpInst>);
}

bool isPoll(const Instruction &instruction) {
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return !isRetry(*exchange);
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return !takesTicket(*update);
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && !load->isSimple() && !isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand()));
}

bool pauses(const Instruction &instruction) {
  return calleeName(&instruction) == "__chip_fence" || calleeName(&instruction) == "__chip_sleep";
}

/// Whether doing `instruction` again changes nothing, and it sees no memory but shared.
bool isIdle(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return isShared(load->getPointerOperand());
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isShared(exchange->getPointerOperand()) && isa<Constant>(exchange->getCompareOperand());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const auto *operand = dyn_cast<Constant>(update->getValOperand());
    return isShared(update->getPointerOperand()) && operand &&
           (operand->isNullValue() || update->getOperation() == AtomicRMWInst::Xchg);
  }
  return pauses(instruction) || !instruction.mayReadOrWriteMemory();
}

/// The instructions of `loop` that decide whether it is left.
SetVector<const Instruction *> exitSlice(const Loop &loop, const DominatorTree &dominators) {
  SetVector<const Instruction *> slice;
  // Adds the branches that choose the way from the block's dominator to it, and returns the dominator.
  auto addBranchesTo = [&](const BasicBlock *block) {
    const BasicBlock *dominator = dominators.getNode(block)->getIDom()->getBlock();
    SetVector<const BasicBlock *> between(pred_begin(block), pred_end(block));
    for (size_t index = 0; index < between.size(); index++) {
      slice.insert(between[index]->getTerminator());
      if (between[index] != dominator)
        between.insert(pred_begin(between[index]), pred_end(between[index]));
    }
    return dominator;
  };
  for (const BasicBlock *block : loop.blocks()) {
    if (!loop.isLoopExiting(block))
      continue;
    slice.insert(block->getTerminator());
    while (!dominators.dominates(block, loop.getLoopLatch()))
      block = addBranchesTo(block);
  }
  for (size_t index = 0; index < slice.size(); index++) {
    const Instruction *instruction = slice[index];
    if (isa<PHINode>(instruction) && instruction->getParent() != loop.getHeader())
      addBranchesTo(instruction->getParent());
    for (const Value *operand : instruction->operands())
      if (const auto *source = dyn_cast<Instruction>(operand); source && loop.contains(source))
        slice.insert(source);
  }
  return slice;
}

bool meetsOnEveryTrip(const Loop &loop, const DominatorTree &dominators) {
  return any_of(loop.blocks(), [&](const BasicBlock *block) {
    return dominators.dominates(block, loop.getLoopLatch()) &&
           any_of(*block, [](const Instruction &instruction) { return syncKindOf(instruction) == SyncKind::Barrier; });
  });
}

bool exitFollowsPoll(const Loop &loop, const DominatorTree &dominators) {
  bool polls = false, paused = false;
  for (const BasicBlock *block : loop.blocks()) {
    for (const Instruction &instruction : *block) {
      if (instruction.hasMetadata(exempt))
        continue;
      polls |= isPoll(instruction) && !instruction.use_empty();
      paused |= pauses(instruction);
    }
  }
  if (!polls && !paused)
    return false;

  return any_of(exitSlice(loop, dominators), [&](const Instruction *instruction) {
    if (instruction->hasMetadata(exempt))
      return false;
    const auto *load = dyn_cast<LoadInst>(instruction);
    if (!load || isPoll(*load))
      return isPoll(*instruction);
    // A fence makes a plain load see new values too, and what a poll found may be passed on through memory.
    const Value *pointer = load->getPointerOperand();
    return (paused && loop.isLoopInvariant(pointer)) ||
           (polls && (isShared(pointer) || isa<AllocaInst>(getUnderlyingObject(pointer))));
  });
}

} // namespace

void exemptLibrariesFromWaits(Module &module) {
  auto mark = [&](const char *name, function_ref<bool(const Instruction &)> applies) {
    if (Function *function = module.getFunction(name))
      for (Instruction &instruction : make_filter_range(instructions(function), applies))
        instruction.setMetadata(exempt, MDNode::get(module.getContext(), {}));
  };
  for (const char *name : {"__chip_printf", "__chip_malloc", "__chip_free", "__chip_grid_barrier", "__chip_report"})
    mark(name, [](const Instruction &instruction) { return instruction.isAtomic() || pauses(instruction); });
  // Their locks are 32 bits wide. The caller may well be polling the halves of the pair.
  for (const char *name : {"__chip_load_pair", "__chip_store_pair"})
    mark(name, [](const Instruction &access) { return access.isAtomic() && access.getType()->isIntegerTy(32); });
}

bool mayWaitForThread(const Loop &loop, const DominatorTree &dominators) {
  return !meetsOnEveryTrip(loop, dominators) && exitFollowsPoll(loop, dominators);
}

bool mayWaitAsBlock(const Loop &loop, const DominatorTree &dominators) {
  auto pollsGlobal = [](const Instruction &instruction) {
    return isPoll(instruction) && !instruction.use_empty() && !isShared(instruction.getOperand(0));
  };
  return meetsOnEveryTrip(loop, dominators) && exitFollowsPoll(loop, dominators) &&
         any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, pollsGlobal); });
}

bool onlyPollsSharedMemory(const Loop &loop) {
  return loop.getHeader()->phis().empty() &&
         all_of(loop.blocks(), [](const BasicBlock *block) { return all_of(*block, isIdle); });
}

} // namespace chip
