// Writes one function. Each LLVM value keeps its type, except that every pointer points to bytes.
#pragma once

#include "emit/Declarations.h"

namespace chip::emit {

class Body {
public:
  Body(Declarations &module, llvm::Function &function) : module(module), function(function) {}

  void write();

private:
  Id id(llvm::Value *value);
  Words ids(llvm::User::op_range values);
  /// Adds an instruction with a result. That is `result`'s value, or an intermediate one.
  Id add(spv::Op op, Id type, Words operands, llvm::Value *result = nullptr);
  Id add(spv::Op op, const Words &operands, llvm::Instruction &result);
  void addVoid(spv::Op op, const Words &operands) { module.definitions.add(op, operands); }
  Id pointerTo(llvm::Type *pointee, llvm::Value *pointer);

  void writePrologue();
  void writeTerminator(llvm::Instruction &instruction);
  void writeInstruction(llvm::Instruction &instruction);
  void writeAddress(llvm::GetElementPtrInst &address);
  void writeAccess(llvm::Instruction &access);
  void writeArithmetic(llvm::Instruction &instruction);

  // In Operations.cpp: what OpenCL C has built-in functions for.
  void writeAtomic(llvm::Instruction &atomic);
  void writeCall(llvm::CallInst &call);
  bool writeBuiltin(llvm::CallInst &call, llvm::StringRef name);
  void writeIndex(llvm::CallInst &call, spv::BuiltIn which, const char *name);
  Id subgroupIndex(spv::BuiltIn which, const char *name, llvm::Value *result = nullptr);
  void writeShuffle(llvm::CallInst &call);
  void writeBallot(llvm::CallInst &call);

  Declarations &module;
  llvm::Function &function;
  llvm::DenseMap<llvm::Value *, Id> locals;
};

} // namespace chip::emit
