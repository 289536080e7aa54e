// Builds the gang's function beside the thread's, block for block, and then drops the thread's.
#include "block/Widen.h"

#include "block/Passes.h"
#include "chip/builtins.h"
#include "simt/SyncPoints.h"
#include "support/Builtins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

class Widener {
public:
  Widener(Function &kernel, const Shapes &shapes, const Capabilities &capabilities)
      : kernel(kernel), shapes(shapes), wide(kernel, shapes, capabilities), builder(wide.builder) {}

  void run() {
    auto order = to_vector(ReversePostOrderTraversal<Function *>(&kernel));
    BasicBlock *scratch = BasicBlock::Create(kernel.getContext(), "", &kernel, order.front());
    for (BasicBlock *block : order) {
      builder.SetInsertPoint(starts[block] = BasicBlock::Create(kernel.getContext(), "", &kernel));
      for (PHINode &phi : block->phis())
        createPhis(phi);
    }
    BranchInst::Create(starts[order.front()], scratch);
    builder.SetInsertPoint(starts[order.front()]);
    for (BasicBlock *block : order)
      for (Instruction &instruction : *block)
        if (isa<AllocaInst>(instruction))
          wide[&instruction].bases = {builder.Insert(instruction.clone())};
    for (BasicBlock *block : order) {
      builder.SetInsertPoint(starts[block]);
      wide.running = builder.getTrue();
      for (Instruction &instruction : *block)
        if (!wide.isDefined(&instruction))
          widenInstruction(instruction);
    }
    removeUnreachableBlocks(kernel);
  }

private:
  void createPhis(PHINode &phi) {
    const Shape &shape = shapes.of(&phi);
    WideValue result;
    for (unsigned first = 0; !shape.isVarying() && first < wide.gang.width; first += shape.group())
      result.bases.push_back(builder.CreatePHI(phi.getType(), 2));
    if (shape.guessed)
      result.holds = builder.CreatePHI(builder.getInt1Ty(), 2);
    if (shape.guessed || shape.isVarying())
      result.parts = wide.eachPart([&](unsigned) { return builder.CreatePHI(wide.partType(phi.getType()), 2); });
    wide.define(&phi, result);
  }

  void widenBranch(BranchInst &branch) {
    SmallVector<std::pair<Value *, Value *>> inputs;
    for (BasicBlock *next : successors(&branch))
      for (PHINode &phi : next->phis()) {
        Value *value = phi.getIncomingValueForBlock(branch.getParent());
        WideValue phis = wide[&phi];
        for (auto [index, base] : enumerate(phis.bases))
          inputs.emplace_back(base, wide.lane(value, index * shapes.of(&phi).group()));
        if (phis.holds)
          inputs.emplace_back(phis.holds, wide.holds(value));
        if (!phis.parts.empty())
          for (auto [part, input] : zip(phis.parts, wide.parts(value)))
            inputs.emplace_back(part, input);
      }
    if (branch.isConditional())
      builder.CreateCondBr(wide.lane(branch.getCondition(), 0), starts[branch.getSuccessor(0)],
                           starts[branch.getSuccessor(1)]);
    else
      builder.CreateBr(starts[branch.getSuccessor(0)]);
    for (auto [phi, input] : inputs)
      cast<PHINode>(phi)->addIncoming(input, builder.GetInsertBlock());
  }

  void widenInstruction(Instruction &instruction) {
    if (auto *branch = dyn_cast<BranchInst>(&instruction))
      widenBranch(*branch);
    else if (isa<ReturnInst>(instruction))
      builder.CreateRetVoid();
    else if (isa<InsertValueInst>(instruction))
      return;
    else if (isa<LoadInst, StoreInst>(instruction) && getLoadStoreType(&instruction)->isArrayTy())
      widenRow(wide, instruction);
    else if (auto *load = dyn_cast<LoadInst>(&instruction))
      widenLoad(wide, *load);
    else if (auto *store = dyn_cast<StoreInst>(&instruction))
      widenStore(wide, *store);
    else if (auto *atomic = dyn_cast<AtomicRMWInst>(&instruction))
      widenAtomic(wide, *atomic);
    else if (auto *call = dyn_cast<CallInst>(&instruction); call && !isArithmeticCall(*call))
      widenCall(*call);
    else if (instruction.mayReadOrWriteMemory())
      serialize(wide, instruction);
    else if (shapes.of(&instruction).isVarying())
      wide.define(&instruction, {{}, nullptr, widenArithmetic(wide, instruction)});
    else
      wide.define(&instruction, computeBases(wide, instruction));
  }

  void widenCall(CallInst &call) {
    StringRef name = calleeName(&call);
    if (std::optional<SyncKind> kind = syncKindOf(call))
      widenSync(call, *kind);
    else if (name == gang::mask)
      wide.running = call.getArgOperand(0);
    else if (name == gang::any || name == gang::all)
      wide.define(&call, {{vote(call.getArgOperand(0), name == gang::all)}, nullptr, {}});
    else if (name == gang::place)
      wide.define(&call, {{builder.CreateShl(gang::createPlace(builder), Log2_32(wide.gang.width))}, nullptr, {}});
    else if (name == "__chip_fence" && call.getArgOperand(0) == builder.getInt32(__CHIP_SCOPE_BLOCK))
      return;
    else if (name == "__chip_fence" || name == "__chip_sleep" || (!call.use_empty() && shapes.of(&call).isUniform()))
      callOnce(call);
    else
      serialize(wide, call);
  }

  void widenSync(CallInst &call, SyncKind kind) {
    if (kind == SyncKind::Ballot || kind == SyncKind::ActiveMask) {
      widenVote(wide, call);
    } else if (kind == SyncKind::ReadLane) {
      widenReadLane(wide, call);
    } else if (kind == SyncKind::Barrier || kind == SyncKind::Yield) {
      callOnce(call);
      // A new block builds its vectors from scalars again, which is cheaper than saving them.
      BasicBlock *after = BasicBlock::Create(kernel.getContext(), "", &kernel);
      builder.CreateBr(after);
      builder.SetInsertPoint(after);
    }
  }

  Value *vote(Value *flag, bool all) {
    const Shape &shape = shapes.of(flag);
    if (shape.isVarying() || shape.isSloped())
      return all ? wide.all(wide.parts(flag)) : wide.any(wide.parts(flag));
    SmallVector<Value *> groups;
    for (unsigned first = 0; first < wide.gang.width; first += shape.group())
      groups.push_back(wide.lane(flag, first));
    return all ? builder.CreateAnd(groups) : builder.CreateOr(groups);
  }

  void callOnce(CallInst &call) {
    auto *copy = cast<CallInst>(call.clone());
    for (Use &argument : copy->args())
      argument = wide.lane(argument, 0);
    wide.define(&call, {{builder.Insert(copy)}, nullptr, {}});
  }

  Function &kernel;
  const Shapes &shapes;
  WideValues wide;
  IRBuilderBase &builder;
  DenseMap<BasicBlock *, BasicBlock *> starts;
};

} // namespace

void widen(Function &kernel, Gang gang, const Capabilities &capabilities) {
  Shapes shapes(kernel, gang);
  Widener(kernel, shapes, capabilities).run();
  for (const char *name : {gang::mask, gang::any, gang::all})
    if (Function *marker = kernel.getParent()->getFunction(name))
      marker->eraseFromParent();
}

} // namespace chip
