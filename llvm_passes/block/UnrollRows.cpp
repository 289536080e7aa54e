// In a loop where each thread walks along its own row, every trip would gather from as many cache lines as there are
// lanes. Unrolled, a thread's accesses are neighbouring fields, which mergeFields turns into one.
#include "block/Passes.h"

#include "block/Shapes.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace chip {
namespace {

constexpr unsigned tripsAtOnce = 8;
/// In instructions. Longer loops would grow too much, and spend their time elsewhere.
constexpr unsigned longestLoop = 64;

struct Walk {
  Instruction *access;
  const SCEV *start;
  int64_t step;
};

class Unroller {
public:
  Unroller(Function &kernel, bool smallAllocations)
      : kernel(kernel), smallAllocations(smallAllocations), dominators(kernel), loops(dominators), assumptions(kernel),
        library(libraries), evolution(kernel, library, assumptions, dominators, loops),
        expander(evolution, kernel.getDataLayout(), "row") {}

  bool run() {
    BlockTree tree(kernel);
    Shapes shapes(kernel, anyWarp, &tree);
    SmallVector<std::pair<Loop *, SmallVector<Walk>>> chosen;
    for (Loop *loop : loops.getLoopsInPreorder())
      if (isShortAndPlain(*loop) && !shapes.isDivergent(tree.loops().getLoopFor(loop->getHeader())))
        if (SmallVector<Walk> walks = findWalks(*loop, shapes); !walks.empty())
          chosen.emplace_back(loop, walks);
    for (const auto &[loop, walks] : chosen)
      for (const Walk &walk : walks)
        stepPointer(*loop, walk);
    expander.clear();
    for (Loop *loop : make_first_range(chosen))
      unroll(*loop);
    return !chosen.empty();
  }

private:
  bool isShortAndPlain(const Loop &loop) {
    auto isPlain = [](const Instruction &instruction) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      return call ? isArithmeticCall(*call) : !instruction.isAtomic() && !instruction.isVolatile();
    };
    return loop.getNumBlocks() == 1 && loop.getHeader()->size() <= longestLoop && all_of(*loop.getHeader(), isPlain) &&
           evolution.hasLoopInvariantBackedgeTakenCount(&loop);
  }

  SmallVector<Walk> findWalks(Loop &loop, const Shapes &shapes) {
    SmallVector<Walk> walks;
    for (Instruction &access : *loop.getHeader()) {
      auto *pointer = dyn_cast_or_null<Instruction>(getLoadStorePointerOperand(&access));
      if (!pointer || isa<AllocaInst>(getUnderlyingObject(pointer)))
        continue;
      auto size = static_cast<int64_t>(kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)));
      auto *indexing = dyn_cast<GetElementPtrInst>(pointer);
      const SCEV *address = evolution.getSCEV(pointer);
      std::optional<int64_t> step = stepOf(address, loop, smallAllocations && indexing && indexing->isInBounds());
      if (!step || std::abs(*step) != size || !shapes.of(pointer).isFarApart(size))
        continue;
      LoopToScevMapT firstTrip{{&loop, evolution.getZero(Type::getInt64Ty(kernel.getContext()))}};
      const SCEV *start = SCEVLoopAddRecRewriter::rewrite(address, firstTrip, evolution);
      if (expander.isSafeToExpandAt(start, loop.getLoopPreheader()->getTerminator()))
        walks.push_back({&access, start, *step});
    }
    return walks;
  }

  /// What each trip adds. An index that stays inside a small allocation does not wrap.
  std::optional<int64_t> stepOf(const SCEV *value, const Loop &loop, bool staysSmall) {
    if (evolution.isLoopInvariant(value, &loop))
      return 0;
    if (const auto *recurrence = dyn_cast<SCEVAddRecExpr>(value)) {
      const auto *step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution));
      return step ? step->getAPInt().trySExtValue() : std::nullopt;
    }
    if (isa<SCEVSignExtendExpr, SCEVZeroExtendExpr>(value)) {
      const SCEV *narrow = value->operands().front();
      return staysSmall && narrow->getType()->isIntegerTy(32) ? stepOf(narrow, loop, true) : std::nullopt;
    }
    if (!isa<SCEVAddExpr, SCEVMulExpr>(value))
      return std::nullopt;
    auto changing = to_vector(make_filter_range(
        value->operands(), [&](const SCEV *term) { return !evolution.isLoopInvariant(term, &loop); }));
    std::optional<int64_t> step = changing.size() == 1 ? stepOf(changing.front(), loop, staysSmall) : std::nullopt;
    if (!step || isa<SCEVAddExpr>(value))
      return step;
    const auto *factor = dyn_cast<SCEVConstant>(value->operands().front());
    if (!factor || value->operands().size() != 2)
      return std::nullopt;
    return (factor->getAPInt() * *step).trySExtValue();
  }

  void stepPointer(const Loop &loop, const Walk &walk) {
    Use &operand = walk.access->getOperandUse(isa<StoreInst>(walk.access));
    BasicBlock *body = loop.getHeader(), *before = loop.getLoopPreheader();
    PHINode *&pointer = pointers[{body, walk.start, walk.step}];
    if (!pointer) {
      Value *start = expander.expandCodeFor(walk.start, operand->getType(), before->getTerminator());
      pointer = PHINode::Create(operand->getType(), 2, "", body->begin());
      IRBuilder<> builder(body->getTerminator());
      pointer->addIncoming(start, before);
      pointer->addIncoming(builder.CreatePtrAdd(pointer, builder.getInt64(walk.step)), body);
    }
    operand = pointer;
  }

  void unroll(Loop &loop) {
    evolution.forgetAllLoops();
    TargetTransformInfo costs(kernel.getDataLayout());
    OptimizationRemarkEmitter remarks(&kernel);
    UnrollLoop(&loop, {.Count = tripsAtOnce, .Runtime = true, .AllowExpensiveTripCount = true}, &loops, &evolution,
               &dominators, &assumptions, &costs, &remarks, /*PreserveLCSSA=*/true);
  }

  Function &kernel;
  bool smallAllocations;
  DominatorTree dominators;
  LoopInfo loops;
  AssumptionCache assumptions;
  TargetLibraryInfoImpl libraries;
  TargetLibraryInfo library;
  ScalarEvolution evolution;
  SCEVExpander expander;
  DenseMap<std::tuple<BasicBlock *, const SCEV *, int64_t>, PHINode *> pointers;
};

} // namespace

bool unrollRows(Function &kernel, bool smallAllocations) {
  if (!Unroller(kernel, smallAllocations).run())
    return false;
  normalize(kernel);
  return true;
}

} // namespace chip
