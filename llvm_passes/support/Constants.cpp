#include "support/Constants.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/NoFolder.h>

using namespace llvm;

namespace chip {
namespace {

bool isPlain(const Value *value) {
  return isa<ConstantData>(value) || (isa<ConstantAggregate>(value) && all_of(cast<User>(value)->operands(), isPlain));
}

Value *expand(Value *value, Instruction *before) {
  if (auto *expression = dyn_cast<ConstantExpr>(value)) {
    Instruction *instruction = expression->getAsInstruction();
    instruction->insertBefore(before);
    instruction->setDebugLoc(before->getDebugLoc());
    for (Use &operand : instruction->operands())
      operand = expand(operand, instruction);
    return instruction;
  }
  auto *aggregate = dyn_cast<ConstantAggregate>(value);
  if (!aggregate || isPlain(aggregate))
    return value;
  IRBuilder<NoFolder> builder(before);
  Value *whole = PoisonValue::get(value->getType());
  for (Use &element : aggregate->operands()) {
    Value *part = expand(element, before);
    whole = isa<ConstantVector>(aggregate) ? builder.CreateInsertElement(whole, part, element.getOperandNo())
                                           : builder.CreateInsertValue(whole, part, element.getOperandNo());
  }
  return whole;
}

} // namespace

void expandConstantExpressions(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      auto *phi = dyn_cast<PHINode>(&instruction);
      for (Use &operand : instruction.operands()) {
        if (!isa<ConstantExpr, ConstantAggregate>(operand))
          continue;
        if (BasicBlock *from = phi ? phi->getIncomingBlock(operand) : nullptr)
          phi->setIncomingValueForBlock(from, expand(operand, from->getTerminator()));
        else
          operand = expand(operand, &instruction);
      }
    }
  for (GlobalValue &global : module.global_values())
    global.removeDeadConstantUsers();
}

} // namespace chip
