// Rebuilds a function so that every branch is uniform. It is still scalar code for one thread, in which masks say
// whether the thread takes part.
#include "block/Passes.h"

#include "block/Shapes.h"
#include "support/Builtins.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace chip {
namespace {

using Node = BlockTree::Node;

/// How many vector instructions may be spent on second copies of code, for when all lanes run.
constexpr unsigned copyBudget = 4000;
/// Code with fewer memory accesses than this gains nothing from a copy.
constexpr unsigned instructionsPerAccess = 24;
/// A branch that skips fewer vector instructions costs more than they do.
constexpr unsigned cheapestToSkip = 32;

class Linearizer {
public:
  Linearizer(Function &function, const BlockTree &tree, const Shapes &shapes)
      : function(function), tree(tree), shapes(shapes),
        builder(function.getContext(), InstSimplifyFolder(function.getDataLayout())) {
    for (const auto &[branch, region] : shapes.divergentBranches())
      for (BasicBlock *block : region.blocks)
        if (tree.placeOf(branch) >= tree.nodeOf(block).parent->begin)
          partial.insert(block);
  }

  void run() {
    entry = BasicBlock::Create(function.getContext(), "", &function, &function.front());
    builder.SetInsertPoint(entry);
    emit(tree.root(), builder.getTrue());
    builder.CreateRetVoid();
    EliminateUnreachableBlocks(function);
    DominatorTree dominators(function);
    PromoteMemToReg(variables, dominators);
    simplify(dominators);
  }

private:
  /// Nothing here may move an instruction away from its mask.
  void simplify(const DominatorTree &dominators) {
    SetVector<Instruction *> pending;
    for (Instruction &instruction : reverse(instructions(function)))
      pending.insert(&instruction);
    while (!pending.empty()) {
      Instruction *instruction = pending.pop_back_val();
      auto revisit = [&](Value *value) {
        if (auto *other = dyn_cast<Instruction>(value); other && other != instruction)
          pending.insert(other);
      };
      if (Value *simpler = simplifyInstruction(instruction, {function.getDataLayout(), nullptr, &dominators})) {
        for_each(instruction->users(), revisit);
        instruction->replaceAllUsesWith(simpler);
      }
      if (isInstructionTriviallyDead(instruction)) {
        for_each(instruction->operand_values(), revisit);
        instruction->eraseFromParent();
      }
    }
  }

  /// A phi has a variable for its value, and a block one for its arrivals: the lanes that have come to it if they may
  /// be only some of its parent's, and otherwise whether they have.
  AllocaInst *variable(Value *key) {
    AllocaInst *&slot = slots[key];
    if (!slot) {
      slot = IRBuilder<>(entry, entry->begin()).CreateAlloca(isa<PHINode>(key) ? key->getType() : builder.getInt1Ty());
      variables.push_back(slot);
    }
    return slot;
  }
  Value *get(Value *key) { return builder.CreateLoad(variable(key)->getAllocatedType(), variable(key)); }
  void set(Value *key, Value *value) { builder.CreateStore(value, variable(key)); }

  void forgetArrivals(BasicBlock *block) {
    set(block, builder.getFalse());
    for (PHINode &phi : block->phis())
      set(&phi, PoisonValue::get(phi.getType()));
  }

  Value *copyOf(Value *value) const { return isa<Instruction>(value) ? copies.lookup(value) : value; }
  BasicBlock *newBlock() { return BasicBlock::Create(function.getContext(), "", &function); }
  Value *vote(const char *name, Value *lanes) { return createCall(builder, name, builder.getInt1Ty(), lanes); }

  void branch(Value *condition, function_ref<void()> then, function_ref<void()> otherwise = nullptr) {
    BasicBlock *yes = newBlock(), *after = newBlock(), *no = otherwise ? newBlock() : after;
    builder.CreateCondBr(condition, yes, no);
    for (auto [block, body] : {std::pair(yes, then), std::pair(no, otherwise)})
      if (body) {
        builder.SetInsertPoint(block);
        body();
        builder.CreateBr(after);
      }
    builder.SetInsertPoint(after);
  }

  void emit(const Node &node, Value *mask) {
    for (const Node *child : node.children)
      forgetArrivals(child->block);
    if (node.loop)
      emitLoop(node, mask);
    else
      emitBlock(*node.block, mask);
    for (const Node *child : node.children)
      emitChild(*child, mask);
  }

  void emitChild(const Node &node, Value *mask) {
    if (!partial.contains(node.block)) {
      if (isCertain(node))
        emit(node, mask);
      else
        branch(get(node.block), [&] { emit(node, mask); });
      return;
    }
    Value *lanes = get(node.block);
    auto some = [&] { branch(vote(gang::any, lanes), [&] { emit(node, lanes); }); };
    if (isCheap(node))
      emit(node, lanes);
    else if (mask == builder.getTrue() && deservesCopy(node))
      branch(vote(gang::all, lanes), [&] { emit(node, mask); }, some);
    else
      some();
  }

  /// The subtree is short arithmetic, which is harmless even if no lane runs it.
  bool isCheap(const Node &node) const {
    unsigned cost = 0;
    for (BasicBlock *block : tree.blocksOf(node)) {
      if (tree.loops().isLoopHeader(block))
        return false;
      for (Instruction &instruction : make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator())) {
        cost += shapes.gang.parts();
        if (cost > cheapestToSkip || instruction.mayReadOrWriteMemory() || instruction.isIntDivRem() ||
            (isa<CallInst>(instruction) && !isArithmeticCall(cast<CallInst>(instruction))))
          return false;
      }
    }
    return true;
  }

  /// No edge leads past `node` from its parent or from what runs between them.
  bool isCertain(const Node &node) const {
    unsigned first = node.parent->begin;
    for (BasicBlock *block : tree.order().slice(first, node.begin - first))
      for (BasicBlock *next : successors(block))
        if (unsigned place = tree.placeOf(next); place > node.begin || place < first + !node.parent->loop)
          return false;
    return true;
  }

  /// Masks cost little on arithmetic. They keep memory accesses from being shared, merged and hoisted.
  bool deservesCopy(const Node &node) {
    unsigned size = 0, accesses = 0;
    for (BasicBlock *block : tree.blocksOf(node.loop && shapes.isDivergent(node.loop) ? *node.body : node)) {
      size += block->size();
      accesses += count_if(*block, IsaPred<LoadInst, StoreInst, AtomicRMWInst>);
    }
    unsigned cost = size * shapes.gang.parts();
    if (accesses * instructionsPerAccess < size || !isCoherent(node) || copied + cost > copyBudget)
      return false;
    copied += cost;
    return true;
  }

  /// Often all lanes reach `node`.
  bool isCoherent(const Node &node) const {
    return all_of(predecessors(node.block), [&](BasicBlock *from) {
      auto *branch = cast<BranchInst>(from->getTerminator());
      if (!branch->isConditional())
        return true;
      const Shape &shape = shapes.of(branch->getCondition());
      return shapes.comparesIndices(branch->getCondition()) && (!shape.isConstant() || shape.isUniform());
    });
  }

  void emitLoop(const Node &node, Value *mask) {
    BasicBlock *header = node.block;
    auto repeat = [&](function_ref<Value *()> iteration) {
      BasicBlock *top = newBlock(), *after = newBlock();
      builder.CreateBr(top);
      builder.SetInsertPoint(top);
      Value *again = iteration();
      builder.CreateCondBr(again, top, after);
      builder.SetInsertPoint(after);
    };
    auto iterate = [&](Value *lanes) {
      set(header, builder.getFalse());
      emit(*node.body, lanes);
      return get(header);
    };
    auto whileAny = [&] { repeat([&] { return vote(gang::any, iterate(get(header))); }); };

    if (!shapes.isDivergent(node.loop)) {
      repeat([&] { return iterate(mask); });
    } else if (mask == builder.getTrue() && deservesCopy(node)) {
      SmallVector<BasicBlock *> exits;
      node.loop->getUniqueExitBlocks(exits);
      repeat([&] {
        // While every lane is still in the loop, none has left anything at its exits.
        for (BasicBlock *exit : exits)
          forgetArrivals(exit);
        return vote(gang::all, iterate(mask));
      });
      branch(vote(gang::any, get(header)), whileAny);
    } else {
      set(header, mask);
      whileAny();
    }
  }

  void emitBlock(BasicBlock &block, Value *mask) {
    for (PHINode &phi : block.phis())
      copies[&phi] = get(&phi);
    createCall(builder, gang::mask, builder.getVoidTy(), mask);
    for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
      Instruction *copy = instruction.clone();
      for (Use &operand : copy->operands())
        operand = copyOf(operand);
      copies[&instruction] = builder.Insert(copy);
    }
    const Node &node = tree.nodeOf(&block);
    for (const Node *child : (node.body ? *node.body : node).children)
      presetPhis(*child);
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (!branch)
      return;
    Value *condition = branch->isConditional() ? copyOf(branch->getCondition()) : builder.getTrue();
    takeEdge(block, *branch->getSuccessor(0), mask, condition);
    if (branch->isConditional())
      takeEdge(block, *branch->getSuccessor(1), mask, builder.CreateNot(condition));
  }

  /// A value that several edges bring is set beforehand, so that only the other edges need a select.
  void presetPhis(const Node &join) {
    if (join.loop || !shapes.isDivergentJoin(join.block))
      return;
    for (PHINode &phi : join.block->phis())
      for (Value *value : phi.incoming_values()) {
        auto *definition = dyn_cast<Instruction>(value);
        if (count(phi.incoming_values(), value) > 1 && !isa<UndefValue>(value) &&
            (!definition || tree.placeOf(definition->getParent()) <= join.parent->begin)) {
          set(&phi, copyOf(presets[&phi] = value));
          break;
        }
      }
  }

  void takeEdge(BasicBlock &from, BasicBlock &to, Value *mask, Value *condition) {
    bool backwards = tree.placeOf(&to) <= tree.placeOf(&from);
    Value *lanes = builder.CreateLogicalAnd(mask, condition), *arrivals = lanes;
    if (backwards ? !shapes.isDivergent(tree.nodeOf(&to).loop) : !partial.contains(&to))
      arrivals = shapes.divergentBranches().contains(&from) ? builder.getTrue() : condition;
    set(&to, builder.CreateOr(get(&to), arrivals));
    // Where lanes stay together, the last edge to be considered is the one that was taken.
    for (PHINode &phi : to.phis()) {
      if (presets.lookup(&phi) == phi.getIncomingValueForBlock(&from))
        continue;
      Value *value = copyOf(phi.getIncomingValueForBlock(&from));
      set(&phi, shapes.isDivergentJoin(&to) ? builder.CreateSelect(lanes, value, get(&phi)) : value);
    }
  }

  Function &function;
  const BlockTree &tree;
  const Shapes &shapes;
  IRBuilder<InstSimplifyFolder> builder;
  BasicBlock *entry = nullptr;
  /// Blocks that may run with fewer lanes than their parent in the tree.
  DenseSet<const BasicBlock *> partial;
  DenseMap<Value *, Value *> copies, presets;
  DenseMap<Value *, AllocaInst *> slots;
  std::vector<AllocaInst *> variables;
  unsigned copied = 0;
};

} // namespace

void linearize(Function &kernel, Gang gang) {
  BlockTree tree(kernel);
  Shapes shapes(kernel, gang, &tree);
  Linearizer(kernel, tree, shapes).run();
}

} // namespace chip
