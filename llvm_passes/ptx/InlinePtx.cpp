#include "ptx/InlinePtx.h"

#include "ptx/Instructions.h"
#include "support/Builtins.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace chip {
namespace {

using namespace ptx;

const InlineAsm *assemblyOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
}

/// Whether the function's first use of the carry flag reads it, or its last one sets it.
bool sharesCarry(const Function &function) {
  std::string text;
  for (const Instruction &instruction : instructions(function))
    if (const InlineAsm *assembly = assemblyOf(instruction))
      text += assembly->getAsmString() + ";";
  static const Regex use("(add|sub|mad)(c\\.(lo\\.|hi\\.)?(cc)?|\\.(lo\\.|hi\\.)?cc)");
  SmallVector<StringRef> found;
  bool first = true, sets = false;
  for (StringRef rest = text; !rest.empty() && use.match(rest, &found);
       rest = rest.substr(found[0].end() - rest.begin())) {
    if (std::exchange(first, false) && found[2].starts_with("c"))
      return true;
    sets = found[0].ends_with("cc");
  }
  return sets;
}

/// Programs wrap each step of a carry chain in a function of its own, and count on inlining.
void inlineCarryChains(Module &module) {
  constexpr unsigned deepestWrapper = 8;
  for (unsigned round = 0; round < deepestWrapper; ++round) {
    SmallVector<CallInst *> calls;
    for (Function &function : module)
      if (sharesCarry(function))
        for (CallInst *call : callsOf(module, function.getName()))
          if (call->getFunction() != &function)
            calls.push_back(call);
    if (calls.empty())
      return;
    for (CallInst *call : calls) {
      InlineFunctionInfo info;
      InlineFunction(*call, info);
    }
  }
}

/// Puts the translation of some PTX before the call that stands for it.
class Translation {
public:
  Translation(CallInst &call, Registers &registers) : call(call), registers(registers) {}

  void run(StringRef text) {
    Value *result = call.getType()->isVoidTy() ? nullptr : PoisonValue::get(call.getType());
    try {
      size_t outputs = bindArguments();
      std::vector<Statement> statements = parse(text);
      if (statements.empty() && assemblyOf(call) &&
          StringRef(assemblyOf(call)->getConstraintString()).contains("{memory}"))
        statements = parse("fence.cta;");
      emit(statements);
      IRBuilder<> builder(&call);
      for (auto [index, output] : enumerate(ArrayRef(registers.arguments).take_front(outputs))) {
        Value *value = builder.CreateLoad(output.slot->getAllocatedType(), output.slot);
        result = call.getType()->isStructTy() ? builder.CreateInsertValue(result, value, index) : value;
      }
    } catch (const Problem &problem) {
      report(problem.what());
    }
    if (result)
      call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

private:
  void report(StringRef what) {
    // A label that was never reached must still end a block.
    for (BasicBlock *block : labelBlocks)
      if (block->empty())
        new UnreachableInst(call.getContext(), block);
    IRBuilder<> builder(start != call.getParent() ? start->getTerminator() : &call);
    builder.SetCurrentDebugLocation(call.getDebugLoc());
    createCall(builder, "__chip_unsupported", builder.getVoidTy(), builder.CreateGlobalString(what));
    // Nothing undefined may flow on, or the optimiser would remove the report with the code around it.
    if (!call.getType()->isVoidTy())
      call.replaceAllUsesWith(IRBuilder<>(&call).CreateFreeze(PoisonValue::get(call.getType())));
  }

  void addArgument(Type *type) {
    if (!type->isPointerTy() &&
        !((type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy()) && type->getPrimitiveSizeInBits() <= 64))
      throw Problem("inline PTX with an operand that fits no register");
    registers.arguments.push_back({registers.allocate(type), nullptr});
  }

  /// Returns the number of outputs, which come first.
  size_t bindArguments() {
    registers.arguments.clear();
    Type *result = call.getType();
    if (!result->isVoidTy())
      for (Type *type : result->isStructTy() ? result->subtypes() : ArrayRef(result))
        addArgument(type);
    size_t outputs = registers.arguments.size();
    IRBuilder<> builder(&call);
    for (Value *input : call.args()) {
      addArgument(input->getType());
      registers.arguments.back().initial = input;
      builder.CreateStore(input, registers.arguments.back().slot);
    }
    if (const InlineAsm *assembly = assemblyOf(call))
      for (auto [index, constraint] : enumerate(assembly->ParseConstraints())) {
        if (constraint.isIndirect)
          throw Problem("inline PTX with a memory operand");
        if (constraint.hasMatchingInput()) {
          AllocaInst *slot = registers.arguments[index].slot;
          Value *input = registers.arguments[constraint.MatchingInput].initial;
          builder.CreateStore(input->getType() == slot->getAllocatedType()
                                  ? input
                                  : fromBits(builder, toBits(builder, input), slot->getAllocatedType()),
                              slot);
        }
      }
    return outputs;
  }

  /// Ends the current block, and returns the branch that leads on to the rest.
  BranchInst *endBlock() {
    BasicBlock *current = call.getParent();
    current->splitBasicBlock(&call);
    return cast<BranchInst>(current->getTerminator());
  }

  void openLabels(ArrayRef<Statement> rest) {
    labels.emplace_back();
    int depth = 0;
    for (const Statement &statement : rest) {
      depth += (statement.kind == Statement::Open) - (statement.kind == Statement::Close);
      if (depth < 0)
        break;
      if (depth == 0 && statement.kind == Statement::Label)
        labels.back()[statement.name] =
            labelBlocks.emplace_back(BasicBlock::Create(call.getContext(), "", call.getFunction()));
    }
  }

  BasicBlock *label(const std::string &name) {
    for (auto &scope : reverse(labels))
      if (auto found = scope.find(name); found != scope.end())
        return found->second;
    throw Problem("the PTX label '" + name + "' of another statement");
  }

  void placeLabel(const std::string &name) {
    BasicBlock *block = label(name);
    if (!block->empty())
      throw Problem("the repeated PTX label '" + name + "'");
    BranchInst *branch = endBlock();
    BranchInst::Create(call.getParent(), block);
    branch->setSuccessor(0, block);
  }

  void emitInstruction(const Statement &statement) {
    Instruction *place = &call;
    if (statement.guard) {
      Value *holds = Operation(statement, registers, call).read(*statement.guard, pred);
      BranchInst *skip = endBlock();
      place = endBlock();
      BranchInst::Create(place->getParent(), call.getParent(), holds, skip->getIterator());
      skip->eraseFromParent();
    }
    Operation operation(statement, registers, *place);
    operation.SetCurrentDebugLocation(call.getDebugLoc());
    if (operation.name != "bra")
      return translate(operation);
    operation.take("uni");
    operation.finish();
    BasicBlock *target = label(operation.operand(0).text);
    (statement.guard ? cast<BranchInst>(place) : endBlock())->setSuccessor(0, target);
  }

  void emit(ArrayRef<Statement> statements) {
    openLabels(statements);
    for (auto [index, statement] : enumerate(statements))
      switch (statement.kind) {
      case Statement::Open:
        registers.open();
        openLabels(statements.drop_front(index + 1));
        break;
      case Statement::Close:
        registers.close();
        labels.pop_back();
        if (labels.empty())
          openLabels(statements.drop_front(index + 1));
        break;
      case Statement::Registers: registers.declare(statement); break;
      case Statement::Label: placeLabel(statement.name); break;
      case Statement::Instruction: emitInstruction(statement);
      }
  }

  CallInst &call;
  Registers &registers;
  BasicBlock *start = call.getParent();
  std::vector<std::map<std::string, BasicBlock *>> labels;
  std::vector<BasicBlock *> labelBlocks;
};

/// The intrinsics that are plain loads, of any type.
bool lowerLoad(CallInst &call, StringRef name) {
  if (!name.starts_with("llvm.nvvm.ldg.") && !name.starts_with("llvm.nvvm.ldu.") &&
      !name.starts_with("llvm.nvvm.texsurf.handle.internal"))
    return false;
  call.replaceAllUsesWith(IRBuilder<>(&call).CreateLoad(call.getType(), call.getArgOperand(0)));
  call.eraseFromParent();
  return true;
}

} // namespace

void lowerInlinePtx(Module &module) {
  inlineCarryChains(module);
  for (Function &function : module) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (assemblyOf(instruction) || calleeName(&instruction).starts_with("llvm.nvvm."))
        calls.push_back(cast<CallInst>(&instruction));
    Registers registers(function);
    for (CallInst *call : calls)
      if (const InlineAsm *assembly = assemblyOf(*call))
        Translation(*call, registers).run(assembly->getAsmString());
      else if (!lowerLoad(*call, calleeName(call)))
        if (std::string text = builtinAsPtx(calleeName(call)); !text.empty())
          Translation(*call, registers).run(text);
  }
  clearNamedBarriers(module);
}

} // namespace chip
