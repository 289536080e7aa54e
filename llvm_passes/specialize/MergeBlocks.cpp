// One work-group runs several neighbouring blocks, and each thread their instructions in turn. More loads are then in
// flight, and what the blocks have in common (barriers, index arithmetic, loads of the same data) is done once.
// Where the blocks disagree on a branch, they run one after the other until they meet again.
#include "specialize/BlockDependence.h"
#include "specialize/MergePlan.h"
#include "specialize/Specialize.h"
#include "support/Builtins.h"
#include "support/Constants.h"
#include "support/GpuMachine.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

class Merger {
public:
  Merger(Function &kernel, BlockDependence &dependence, unsigned axis, unsigned factor)
      : kernel(kernel), dependence(dependence), axis(axis), factor(factor), builder(kernel.getContext()) {}

  /// Returns the number of work-groups along the axis. The blocks that are left over get one each.
  uint32_t merge(uint32_t blocks) {
    BasicBlock *body = &kernel.getEntryBlock();
    setup = BasicBlock::Create(kernel.getContext(), "", &kernel, body);
    builder.SetInsertPoint(setup);
    builder.SetInsertPoint(builder.CreateBr(body));
    for (BlockDependence::Region &region : dependence.regions)
      region.branch->getParent()->splitBasicBlock(region.branch);
    AllocaInst *index = builder.CreateAlloca(builder.getInt32Ty());
    useVariables(index);
    copyVariables();

    SmallVector<BasicBlock *> original(make_pointer_range(drop_begin(kernel))), inTurn;
    BasicBlock *alone = blocks % factor ? clone(original, 0, nullptr, nullptr) : nullptr;
    for (const BlockDependence::Region &region : dependence.regions)
      inTurn.push_back(runInTurn(region));
    for (BasicBlock *block : original)
      interleave(*block);
    for (auto [region, start] : zip(dependence.regions, inTurn))
      leaveAtDisagreement(region, start);
    return start(index, blocks, body, alone);
  }

private:
  /// Values that cross blocks go through variables, so that blocks can be copied freely.
  void useVariables(AllocaInst *index) {
    dependence.varying.insert(index);
    for (CallInst *call : callsOf(*kernel.getParent(), "__chip_block_idx"))
      if (constantArgument(*call, 0) == axis)
        call->replaceAllUsesWith(new LoadInst(call->getType(), index, "", call->getIterator()));
    auto inherit = [&](bool varies, AllocaInst *variable) {
      if (varies && variable)
        dependence.varying.insert(variable);
    };
    for (Instruction *value : SmallVector<Instruction *>(make_pointer_range(instructions(kernel)))) {
      auto isFar = [&](User *user) {
        return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != value->getParent();
      };
      if (!isa<AllocaInst>(value) && any_of(value->users(), isFar))
        inherit(varies(*value), DemoteRegToStack(*value));
    }
    for (PHINode *phi : instructionsOf<PHINode>(*kernel.getParent()))
      if (phi->getFunction() == &kernel) {
        bool varied = dependence.varying.remove(phi);
        inherit(varied, DemotePHIToStack(phi));
      }
  }

  /// Every block has its own copy of each variable, and any copy serves for one that does not vary.
  void copyVariables() {
    for (Instruction *variable : SmallVector<Instruction *>(make_pointer_range(*setup)))
      for (unsigned block = 0; block < factor && isa<AllocaInst>(variable); block++)
        copies[variable].push_back(block ? builder.Insert(variable->clone()) : variable);
    Module &module = *kernel.getParent();
    for (GlobalVariable *shared : SmallVector<GlobalVariable *>(make_pointer_range(module.globals())))
      for (unsigned block = 0; block < factor && dependence.varying.contains(shared); block++) {
        auto *copy = block ? new GlobalVariable(module, shared->getValueType(), false, shared->getLinkage(),
                                                shared->getInitializer(), shared->getName() + "_" + Twine(block),
                                                nullptr, GlobalValue::NotThreadLocal, SharedSpace)
                           : shared;
        copy->setAlignment(shared->getAlign());
        copies[shared].push_back(copy);
      }
  }

  bool varies(Instruction &instruction) const {
    if (isa<LoadInst, StoreInst>(instruction) && isa<AllocaInst>(getLoadStorePointerOperand(&instruction)))
      return isa<StoreInst>(instruction) || dependence.varying.contains(instruction.getOperand(0));
    return dependence.varying.contains(&instruction);
  }

  void useCopies(Instruction &instruction, unsigned block) {
    for (Use &operand : instruction.operands())
      if (auto found = copies.find(operand); found != copies.end())
        operand = found->second[block];
  }

  /// A copy of `blocks` for one block of threads, which goes on at `next` in place of `join`.
  BasicBlock *clone(ArrayRef<BasicBlock *> blocks, unsigned block, BasicBlock *join, BasicBlock *next) {
    ValueToValueMapTy map;
    if (join)
      map[join] = next;
    SmallVector<BasicBlock *> clones;
    for (BasicBlock *original : blocks)
      map[original] = clones.emplace_back(CloneBasicBlock(original, map, "", &kernel));
    remapInstructionsInBlocks(clones, map);
    for (BasicBlock *each : clones)
      for (Instruction &instruction : *each)
        useCopies(instruction, block);
    return clones.front();
  }

  BasicBlock *runInTurn(const BlockDependence::Region &region) {
    // The region has grown by the splits before branches.
    SetVector<BasicBlock *> blocks;
    blocks.insert(region.branch->getParent());
    for (size_t index = 0; index < blocks.size(); index++)
      for (BasicBlock *successor : successors(blocks[index]))
        if (successor != region.join)
          blocks.insert(successor);
    BasicBlock *next = region.join;
    for (unsigned block = factor; block-- > 0;)
      next = clone(blocks.getArrayRef(), block, region.join, next);
    return next;
  }

  void interleave(BasicBlock &block) {
    for (Instruction &instruction : make_early_inc_range(block)) {
      if (instruction.isTerminator() || !varies(instruction))
        continue;
      SmallVector<Value *> all{&instruction};
      for (unsigned other = 1; other < factor; other++) {
        Instruction *copy = instruction.clone();
        copy->insertAfter(cast<Instruction>(all.back()));
        useCopies(*copy, other);
        all.push_back(copy);
      }
      copies[&instruction] = all;
    }
  }

  void leaveAtDisagreement(const BlockDependence::Region &region, BasicBlock *inTurn) {
    BasicBlock *before = region.branch->getParent(), *inStep = before->splitBasicBlock(region.branch);
    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    Value *condition = region.branch->getOperand(0), *agree = builder.getInt1(!region.unpredictable);
    for (Value *other : copies.lookup(condition))
      agree = builder.CreateAnd(builder.CreateICmpEQ(condition, other), agree);
    builder.CreateCondBr(agree, inStep, inTurn);
  }

  uint32_t start(AllocaInst *index, uint32_t blocks, BasicBlock *body, BasicBlock *alone) {
    uint32_t merged = blocks / factor, groups = merged + blocks % factor;
    setup->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(setup);
    CallInst *group = createCall(builder, "__chip_block_idx", builder.getInt32Ty(), {builder.getInt32(axis)});
    setRange(*group, 0, groups - 1);
    if (alone) {
      builder.CreateStore(builder.CreateAdd(group, builder.getInt32(blocks - groups)), index);
      auto *together = BasicBlock::Create(kernel.getContext(), "", &kernel);
      builder.CreateCondBr(builder.CreateICmpULT(group, builder.getInt32(merged)), together, alone);
      builder.SetInsertPoint(together);
    }
    for (unsigned block = 0; block < factor; block++)
      builder.CreateStore(
          builder.CreateAdd(builder.CreateMul(group, builder.getInt32(factor)), builder.getInt32(block)),
          copies[index][block]);
    builder.CreateBr(body);
    return groups;
  }

  Function &kernel;
  BlockDependence &dependence;
  unsigned axis, factor;
  IRBuilder<> builder;
  BasicBlock *setup = nullptr;
  DenseMap<Value *, SmallVector<Value *>> copies;
};

void unifyExits(Function &kernel) {
  auto *exit = BasicBlock::Create(kernel.getContext(), "", &kernel);
  for (BasicBlock &block : drop_end(kernel))
    if (succ_empty(&block)) {
      block.getTerminator()->eraseFromParent();
      BranchInst::Create(exit, &block);
    }
  ReturnInst::Create(kernel.getContext(), exit);
}

} // namespace

void mergeBlocks(Module &module, Target &target) {
  if (largestMergeFactor(target) < 2)
    return;
  if (target.capabilities.mode == ExecutionMode::Ptx)
    runPipeline(module, "thinlto-pre-link<O3>,function(infer-alignment)", &gpuMachine(target.capabilities));
  Function &kernel = entryPoint(module);
  // Private arrays are slow already.
  if (any_of(instructions(kernel), IsaPred<AllocaInst>))
    return;
  expandConstantExpressions(module);
  unifyExits(kernel);

  MergePlan best = planMerge(kernel, target);
  if (best.factor == 1)
    return;
  BlockDependence dependence(kernel, best.axis);
  Dim3 &groups = target.shape.groups.emplace(*target.variant.grid);
  uint32_t &extent = best.axis == 0 ? groups.x : best.axis == 1 ? groups.y : groups.z;
  extent = Merger(kernel, dependence, best.axis, best.factor).merge(extent);
  target.remarks.push_back("each work-group runs " + std::to_string(best.factor) + " blocks along " + "xyz"[best.axis]);
  runPipeline(module,
              "function(mem2reg,instcombine<no-verify-fixpoint>,simplifycfg,early-cse,correlated-propagation,adce)",
              &gpuMachine(target.capabilities));
}

} // namespace chip
