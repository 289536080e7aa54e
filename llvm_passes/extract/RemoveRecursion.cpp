// Functions that call each other in a cycle become one loop over an explicit stack. Their values become variables that
// all activations share, and a caller saves those that it still needs in its frame.
#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "support/Builtins.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

constexpr uint64_t defaultStackBytes = 4096, leastDepth = 16;

/// Hands out places in a frame.
struct Frame {
  uint64_t size = 0;
  Align alignment;

  uint64_t reserve(uint64_t bytes, Align wanted) {
    alignment = std::max(alignment, wanted);
    uint64_t offset = alignTo(size, wanted);
    size = offset + bytes;
    return offset;
  }
};

struct Member {
  SmallVector<AllocaInst *> arguments;
  AllocaInst *result = nullptr;
  /// What the dispatcher takes to start this function.
  unsigned label = 0;
  /// Begins with the label to return to.
  Frame frame{4, Align(4)};
};

class CycleMerger {
public:
  CycleMerger(ArrayRef<Function *> cycle, uint64_t stackBytes)
      : cycle(cycle), context(cycle[0]->getContext()), layout(cycle[0]->getDataLayout()), builder(context),
        stackBytes(stackBytes) {}

  void run() {
    createLoop();
    for (Function *function : cycle)
      absorb(*function);
    demoteValues();
    // Liveness is that of the original control flow, so all of it is found before any call is rewired.
    std::vector<SmallVector<AllocaInst *>> saved;
    saved.reserve(calls.size());
    for (auto [call, caller] : calls)
      saved.push_back(liveAt(call->getParent()->getSingleSuccessor()));
    for (auto [site, live] : zip(calls, saved))
      lowerCall(*site.first, members[site.second], live);
    finishLoop();
    for (Function *function : cycle)
      forward(*function);
  }

private:
  AllocaInst *createVariable(Type *type) {
    return new AllocaInst(type, FlatSpace, "", merged->getEntryBlock().begin());
  }
  Value *get(AllocaInst *variable) { return builder.CreateLoad(variable->getAllocatedType(), variable); }
  Value *inFrame(uint64_t offset) {
    Value *position = builder.CreateAdd(get(top), builder.getInt32(offset));
    return builder.CreateInBoundsGEP(builder.getInt8Ty(), stack, position);
  }
  unsigned labelOf(BasicBlock *block) {
    unsigned label = dispatch->getNumCases() + 1;
    dispatch->addCase(builder.getInt32(label), block);
    return label;
  }
  void jump(Value *label) {
    builder.CreateStore(label, next);
    builder.CreateBr(dispatch->getParent());
  }

  /// The merged function takes a label and every member's arguments, and returns every member's result.
  void createLoop() {
    SmallVector<Type *> parameters{builder.getInt32Ty()}, results;
    for (Function *function : cycle) {
      append_range(parameters, function->getFunctionType()->params());
      results.push_back(function->getReturnType()->isVoidTy() ? builder.getInt32Ty() : function->getReturnType());
    }
    merged = Function::Create(FunctionType::get(StructType::get(context, results), parameters, false),
                              GlobalValue::InternalLinkage, "recursion", cycle[0]->getParent());
    merged->setConvergent();
    auto *entry = BasicBlock::Create(context, "", merged), *loop = BasicBlock::Create(context, "dispatch", merged),
         *done = BasicBlock::Create(context, "done", merged);
    builder.SetInsertPoint(entry);
    builder.SetInsertPoint(builder.CreateBr(loop));
    stack = createVariable(builder.getInt8Ty());
    top = createVariable(builder.getInt32Ty());
    next = createVariable(builder.getInt32Ty());
    builder.CreateStore(builder.getInt32(0), top);
    builder.CreateStore(builder.getInt32(0), stack);
    Argument *argument = merged->arg_begin();
    builder.CreateStore(argument++, next);
    for (auto [function, result] : zip(cycle, results)) {
      Member &member = members[function];
      member.result = createVariable(result);
      for (Type *type : function->getFunctionType()->params())
        builder.CreateStore(argument++, member.arguments.emplace_back(createVariable(type)));
    }
    builder.SetInsertPoint(loop);
    dispatch = builder.CreateSwitch(get(next), done);
    builder.SetInsertPoint(done);
    SmallVector<Value *> values;
    for (Function *function : cycle)
      values.push_back(get(members[function].result));
    builder.CreateAggregateRet(values.data(), values.size());
    overflow = BasicBlock::Create(context, "overflow", merged);
    builder.SetInsertPoint(overflow);
    Value *none = builder.getInt64(0);
    createCall(builder, "__chip_report", builder.getVoidTy(),
               {builder.getInt32(abi::Report::StackOverflow), none, none, none, builder.getInt32(0)});
    builder.CreateUnreachable();
  }

  void absorb(Function &function) {
    Member &member = members[&function];
    removeUnreachableBlocks(function);
    BasicBlock *start = &function.getEntryBlock();
    SmallVector<Instruction *> body(make_pointer_range(instructions(function)));
    merged->splice(merged->end(), &function);
    member.label = labelOf(start);

    builder.SetInsertPoint(start, start->begin());
    for (auto [argument, variable] : zip(function.args(), member.arguments)) {
      Value *value = get(variable);
      if (Type *type = argument.getParamByValType()) {
        Align alignment = std::max(layout.getABITypeAlign(type), argument.getParamAlign().valueOrOne());
        Value *copy = inFrame(member.frame.reserve(layout.getTypeAllocSize(type), alignment));
        builder.CreateMemCpy(copy, alignment, value, argument.getParamAlign(), layout.getTypeAllocSize(type));
        value = copy;
      }
      argument.replaceAllUsesWith(value);
    }
    for (Instruction *instruction : body)
      absorb(*instruction, function);
  }

  void absorb(Instruction &instruction, Function &function) {
    Member &member = members[&function];
    builder.SetInsertPoint(&instruction);
    if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
      std::optional<TypeSize> size = local->getAllocationSize(layout);
      if (!size)
        throw Unsupported("alloca in a recursive function");
      local->replaceAllUsesWith(inFrame(member.frame.reserve(*size, local->getAlign())));
      local->eraseFromParent();
    } else if (isa<LifetimeIntrinsic>(instruction)) {
      instruction.eraseFromParent();
    } else if (auto *exit = dyn_cast<ReturnInst>(&instruction)) {
      if (exit->getReturnValue())
        builder.CreateStore(exit->getReturnValue(), member.result);
      jump(builder.CreateLoad(builder.getInt32Ty(), inFrame(0)));
      exit->eraseFromParent();
    } else if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->setTailCall(false);
      if (!is_contained(cycle, call->getCalledFunction()))
        return;
      BasicBlock *rest = call->getParent()->splitBasicBlock(call->getNextNode());
      builder.SetInsertPoint(rest, rest->begin());
      if (!call->use_empty())
        call->replaceAllUsesWith(get(members[call->getCalledFunction()].result));
      calls.emplace_back(call, &function);
    }
  }

  void demoteValues() {
    SmallVector<Instruction *> crossing;
    SmallVector<PHINode *> phis;
    for (BasicBlock &block : drop_begin(*merged))
      for (Instruction &instruction : block) {
        if (any_of(instruction.users(),
                   [&](User *user) { return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != &block; }))
          crossing.push_back(&instruction);
        if (auto *phi = dyn_cast<PHINode>(&instruction))
          phis.push_back(phi);
      }
    for (Instruction *instruction : crossing)
      variables.push_back(DemoteRegToStack(*instruction));
    for (PHINode *phi : phis)
      if (AllocaInst *variable = DemotePHIToStack(phi))
        variables.push_back(variable);
  }

  /// The variables that can be read from `start` on before they are written.
  SmallVector<AllocaInst *> liveAt(BasicBlock *start) {
    SmallVector<AllocaInst *> live;
    for (AllocaInst *variable : variables) {
      DenseMap<BasicBlock *, Instruction *> firstAccess;
      for (User *user : variable->users()) {
        auto *access = cast<Instruction>(user);
        Instruction *&first = firstAccess[access->getParent()];
        if (!first || access->comesBefore(first))
          first = access;
      }
      SetVector<BasicBlock *> reached;
      reached.insert(start);
      for (size_t index = 0; index < reached.size(); index++) {
        Instruction *first = firstAccess.lookup(reached[index]);
        if (isa_and_nonnull<LoadInst>(first)) {
          live.push_back(variable);
          break;
        }
        if (!first && reached[index] != dispatch->getParent())
          reached.insert(succ_begin(reached[index]), succ_end(reached[index]));
      }
    }
    return live;
  }

  void lowerCall(CallInst &call, const Member &caller, ArrayRef<AllocaInst *> live) {
    const Member &callee = members[call.getCalledFunction()];
    BasicBlock *block = call.getParent(), *rest = block->getSingleSuccessor();
    auto *push = BasicBlock::Create(context, "push", merged), *resume = BasicBlock::Create(context, "resume", merged);
    Frame frame = caller.frame;
    SmallVector<uint64_t> offsets;
    for (AllocaInst *variable : live)
      offsets.push_back(frame.reserve(*variable->getAllocationSize(layout), variable->getAlign()));
    Align alignment = frame.alignment;
    for (const auto &member : members)
      alignment = std::max(alignment, member.second.frame.alignment);
    Value *frameBytes = builder.getInt32(alignTo(frame.size, std::max(alignment, Align(16))));
    largestFrame = std::max(largestFrame, cast<ConstantInt>(frameBytes)->getZExtValue());
    stack->setAlignment(std::max({stack->getAlign(), alignment, Align(16)}));

    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    for (auto [variable, offset] : zip(live, offsets))
      builder.CreateStore(get(variable), inFrame(offset));
    for (auto [value, variable] : zip(call.args(), callee.arguments))
      builder.CreateStore(value, variable);
    Value *raised = builder.CreateAdd(get(top), frameBytes);
    builder.CreateStore(raised, top);
    checks.push_back(cast<Instruction>(builder.CreateICmpUGT(raised, builder.getInt32(0))));
    builder.CreateCondBr(checks.back(), overflow, push);
    builder.SetInsertPoint(push);
    builder.CreateStore(builder.getInt32(labelOf(resume)), inFrame(0));
    jump(builder.getInt32(callee.label));

    builder.SetInsertPoint(resume);
    builder.CreateStore(builder.CreateSub(get(top), frameBytes), top);
    for (auto [variable, offset] : zip(live, offsets))
      builder.CreateStore(builder.CreateLoad(variable->getAllocatedType(), inFrame(offset)), variable);
    builder.CreateBr(rest);
    call.eraseFromParent();
  }

  void finishLoop() {
    uint64_t limit = std::max({stackBytes, defaultStackBytes, leastDepth * largestFrame});
    for (Instruction *check : checks)
      check->setOperand(1, builder.getInt32(limit));
    stack->setAllocatedType(ArrayType::get(builder.getInt32Ty(), divideCeil(limit + largestFrame, 4)));
  }

  /// Gives a member a body again: a call of the loop.
  void forward(Function &function) {
    builder.SetInsertPoint(BasicBlock::Create(context, "", &function));
    SmallVector<Value *> arguments{builder.getInt32(members[&function].label)};
    for (Function *member : cycle)
      for (Argument &argument : member->args())
        arguments.push_back(member == &function ? static_cast<Value *>(&argument)
                                                : Constant::getNullValue(argument.getType()));
    Value *results = builder.CreateCall(merged, arguments);
    function.setMemoryEffects(MemoryEffects::unknown());
    if (function.getReturnType()->isVoidTy())
      builder.CreateRetVoid();
    else
      builder.CreateRet(builder.CreateExtractValue(results, find(cycle, &function) - cycle.begin()));
  }

  ArrayRef<Function *> cycle;
  LLVMContext &context;
  const DataLayout &layout;
  IRBuilder<> builder;
  uint64_t stackBytes, largestFrame = 0;
  Function *merged = nullptr;
  AllocaInst *stack = nullptr, *top = nullptr, *next = nullptr;
  SwitchInst *dispatch = nullptr;
  BasicBlock *overflow = nullptr;
  std::map<Function *, Member> members;
  /// Each with the member that makes it.
  std::vector<std::pair<CallInst *, Function *>> calls;
  std::vector<AllocaInst *> variables;
  std::vector<Instruction *> checks;
};

std::vector<std::vector<Function *>> findCycles(Module &module) {
  std::vector<std::vector<Function *>> cycles;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle() && component->front()->getFunction())
      transform(*component, std::back_inserter(cycles.emplace_back()),
                [](CallGraphNode *node) { return node->getFunction(); });
  return cycles;
}

} // namespace

void removeRecursion(Module &module, Target &target) {
  if (findCycles(module).empty())
    return;
  runPipeline(module, "function(sroa,simplifycfg,tailcallelim)");
  for (const std::vector<Function *> &cycle : findCycles(module))
    CycleMerger(cycle, target.variant.stackBytes).run();
  runPipeline(module, "globaldce,function(mem2reg,lower-switch,fix-irreducible)");
}

} // namespace chip
