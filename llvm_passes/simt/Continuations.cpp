#include "simt/Continuations.h"

#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "simt/Frame.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace chip {
namespace {

using abi::SyncRequest;

Value *field(IRBuilder<> &builder, Value *request, size_t offset) {
  return builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), request, offset);
}

void storeSite(IRBuilder<> &builder, Value *request, uint16_t site) {
  builder.CreateStore(builder.getInt16(site), field(builder, request, offsetof(SyncRequest, site)));
}

/// Replaces `point` by filling in the request, an empty block to resume at, and reading the result.
BasicBlock *suspendAt(CallInst &point, uint16_t site, Value *request) {
  SyncKind kind = *syncKindOf(point);
  IRBuilder<> builder(&point);
  storeSite(builder, request, site);
  unsigned next = 0;
  if (hasMask(kind))
    builder.CreateStore(point.getArgOperand(next++), field(builder, request, offsetof(SyncRequest, maskOrResult)));
  if (next < point.arg_size())
    builder.CreateStore(point.getArgOperand(next++), field(builder, request, offsetof(SyncRequest, value)));
  if (next < point.arg_size()) {
    Value *lane = builder.CreateAnd(builder.CreateFreeze(point.getArgOperand(next)), abi::warpSize - 1);
    builder.CreateStore(builder.CreateTrunc(lane, builder.getInt16Ty()),
                        field(builder, request, offsetof(SyncRequest, lane)));
  }

  BasicBlock *resumption = point.getParent()->splitBasicBlock(&point, "resume");
  resumption->splitBasicBlock(&point);
  builder.SetInsertPoint(&point);
  if (!point.use_empty())
    point.replaceAllUsesWith(
        builder.CreateLoad(point.getType(), field(builder, request, offsetof(SyncRequest, maskOrResult))));
  point.eraseFromParent();
  return resumption;
}

/// Moves the allocas of `body` to the entry block, and returns them.
SmallVector<AllocaInst *> hoistAllocas(ArrayRef<BasicBlock *> body) {
  SmallVector<AllocaInst *> allocas;
  for (BasicBlock *block : body) {
    for (Instruction &instruction : make_early_inc_range(*block)) {
      if (instruction.isLifetimeStartOrEnd()) {
        instruction.eraseFromParent();
      } else if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        if (!isa<ConstantInt>(variable->getArraySize()))
          throw Unsupported("alloca of a size that is not constant");
        variable->moveBefore(&block->getParent()->getEntryBlock().front());
        allocas.push_back(variable);
      }
    }
  }
  return allocas;
}

/// Ends `head` with the loop, and returns the loop's call of `__chip_resume`.
CallInst &enterLoop(BasicBlock &head, ArrayRef<CallInst *> points, const ResumeLoop &loop, const Target &target) {
  head.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&head);
  createCall(builder, loop.name, builder.getVoidTy(), loop.arguments);
  builder.CreateRetVoid();
  inlineLibrary(*head.getModule(), target, "simt");
  unsigned kinds = 0;
  for (CallInst *point : points)
    kinds |= 1 << static_cast<unsigned>(*syncKindOf(*point));
  replaceCalls(*head.getModule(), "__chip_sync_kinds",
               [&](IRBuilder<> &, CallInst &) { return builder.getInt32(kinds); });
  return *callsOf(*head.getModule(), "__chip_resume").front();
}

BasicBlock *createDeadlockReport(Function &kernel, Target &target) {
  BasicBlock *block = BasicBlock::Create(kernel.getContext(), "deadlock", &kernel);
  IRBuilder<> builder(block);
  Value *none = builder.getInt64(0);
  createCall(builder, "__chip_report", builder.getVoidTy(),
             {builder.getInt32(abi::Report::Deadlock), none, none, none, builder.getInt32(0)});
  builder.CreateUnreachable();
  inlineLibrary(*kernel.getParent(), target, "services");
  resolveLaunchBuiltins(*kernel.getParent(), target);
  return block;
}

} // namespace

SmallVector<Value *> splitAtSyncPoints(Instruction &start, ArrayRef<CallInst *> points, const ResumeLoop &loop,
                                       Target &target) {
  if (points.size() > abi::syncRanks - abi::firstSyncRank)
    throw Unsupported("more than " + std::to_string(abi::syncRanks - abi::firstSyncRank) +
                      " barriers and warp operations in one kernel");
  Function &kernel = *start.getFunction();
  BasicBlock *head = start.getParent(), *body = head->splitBasicBlock(&start, "body");
  // A value that leaves a loop is then saved once, not on every trip.
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *outermost : loops)
    formLCSSARecursively(*outermost, dominators, &loops, nullptr);
  SmallVector<AllocaInst *> allocas = hoistAllocas(to_vector(depth_first(body)));

  CallInst &resume = enterLoop(*head, points, loop, target);
  Value *request = resume.getArgOperand(0);
  SmallVector<Value *> indices(drop_begin(resume.args()));
  BasicBlock *dispatch = resume.getParent(), *suspended = dispatch->splitBasicBlock(&resume, "suspended");
  resume.eraseFromParent();
  dispatch->getTerminator()->eraseFromParent();
  IRBuilder<> builder(dispatch);
  SwitchInst *sites = builder.CreateSwitch(builder.CreateLoad(builder.getInt16Ty(), request), body);

  SmallVector<BasicBlock *> resumptions;
  for (CallInst *point : points) {
    uint16_t site = abi::siteOf(abi::firstSyncRank + resumptions.size(), *syncKindOf(*point));
    resumptions.push_back(suspendAt(*point, site, request));
    sites->addCase(builder.getInt16(site), resumptions.back());
  }
  SmallVector<BasicBlock *> blocks(depth_first(body));
  Frame frame(*sites, loop.threads > 1 ? indices.front() : nullptr, loop.threads);
  if (!points.empty())
    for (AllocaInst *variable : allocas)
      frame.replicate(*variable);
  frame.carryValues(blocks, resumptions);
  if (loop.findsDeadlocks) {
    BasicBlock *report = createDeadlockReport(kernel, target);
    sites->addCase(builder.getInt16(abi::deadlockSite), report);
    append_range(blocks, depth_first(report));
  }

  for (BasicBlock *block : blocks) {
    if (Instruction *end = block->getTerminator(); isa<ReturnInst, UnreachableInst>(end)) {
      builder.SetInsertPoint(end);
      storeSite(builder, request, abi::exitSite);
      builder.CreateBr(suspended);
      end->eraseFromParent();
    }
  }
  for (BasicBlock *resumption : resumptions)
    for (BasicBlock *from : to_vector(predecessors(resumption)))
      if (from != dispatch)
        from->getTerminator()->setSuccessor(0, suspended);
  return indices;
}

} // namespace chip
