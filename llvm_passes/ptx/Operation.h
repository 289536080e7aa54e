// One PTX instruction while it is translated: its modifiers, its operands, and a builder.
#pragma once

#include "ptx/Registers.h"

#include <llvm/IR/IRBuilder.h>

namespace chip::ptx {

using llvm::StringRef;
using llvm::Value;
using Values = llvm::ArrayRef<Value *>;

/// Every value is an integer of its type's width, also for the floating-point types. Members throw Problem.
class Operation : public llvm::IRBuilder<> {
public:
  Operation(const Statement &statement, Registers &registers, llvm::Instruction &before);

  StringRef name;
  llvm::SmallVector<Scalar, 4> types;
  Registers &registers;

  /// Gives up on this instruction.
  [[noreturn]] void refuse(const std::string &detail = "") const;
  void require(bool condition) const;

  /// Each modifier must be taken, so that none is ever ignored.
  bool take(StringRef modifier);
  /// The one that is there, or nothing.
  StringRef takeOneOf(std::initializer_list<StringRef> choices);
  /// The position of the one that must be there.
  unsigned choose(std::initializer_list<StringRef> choices);
  /// Takes those that start in one of these ways. Returns whether there were any.
  bool takeHints(std::initializer_list<StringRef> prefixes);
  void finish() const;

  Scalar type(unsigned index = 0) const;
  size_t operandCount() const { return statement.operands.size(); }
  const Operand &operand(unsigned index) const;
  /// The parts of a vector of `count`, or the operand itself for one.
  llvm::ArrayRef<Operand> elements(unsigned index, unsigned count) const;

  Value *read(const Operand &source, Scalar as);
  Value *read(unsigned index, Scalar as) { return read(operand(index), as); }
  Value *read(unsigned index) { return read(index, type()); }
  uint64_t constant(unsigned index);
  /// A register that is wider than `value` gets it extended.
  void write(const Operand &destination, Value *value, bool isSigned = false);
  void write(Value *value) { write(operand(0), value); }
  /// For destinations written d|p, where p is optional.
  void writePair(Value *first, Value *second);
  /// Sets the destination, lane by lane, from `count` sources of the instruction's type.
  void map(unsigned count, llvm::function_ref<Value *(Values)> function);

  /// A flat pointer, for an address or a plain operand in the state space `space`, which is empty if generic.
  Value *pointer(const Operand &address, StringRef space);
  Value *lane(Value *packed, unsigned index, unsigned bits);
  Value *pack(Values lanes);
  Value *resize(Value *value, unsigned bits, bool isSigned = false);
  Value *number(Value *like, uint64_t value) { return llvm::ConstantInt::get(like->getType(), value); }
  Value *clamp(Value *value, Scalar from, Scalar to);

  /// Calls a function of the device library, or a builtin.
  Value *call(const llvm::Twine &function, llvm::Type *result, Values arguments = {});
  Value *callWord(const llvm::Twine &function, Values arguments = {}) {
    return call(function, getInt32Ty(), arguments);
  }
  /// Marks the call as one that threads make together.
  Value *callTogether(StringRef builtin, llvm::Type *result, Values arguments = {});
  Value *callPure(const llvm::Twine &builtin, llvm::Type *result, Values arguments = {});

private:
  llvm::AllocaInst *slotOf(const Operand &operand);
  Value *evaluate(const Operand &expression, Scalar as);

  const Statement &statement;
  llvm::SmallVector<StringRef, 8> modifiers;
};

/// Between a register's or a parameter's type and an integer of the same size.
Value *toBits(llvm::IRBuilderBase &builder, Value *value);
Value *fromBits(llvm::IRBuilderBase &builder, Value *bits, llvm::Type *type, bool isSigned = false);

} // namespace chip::ptx
