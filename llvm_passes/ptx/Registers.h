// The registers that a function's PTX can name. Each is a stack slot, which the optimiser removes.
#pragma once

#include "ptx/Parser.h"

#include <llvm/IR/Instructions.h>

#include <map>

namespace chip::ptx {

/// A PTX type.
struct Scalar {
  enum Kind { Bits, Unsigned, Signed, Float, BFloat, TensorFloat, Predicate };

  Kind kind;
  /// Of one lane. Types such as f16x2 have two.
  unsigned bits;
  unsigned lanes = 1;

  static std::optional<Scalar> named(llvm::StringRef name);
  unsigned width() const { return bits * lanes; }
  bool isSigned() const { return kind == Signed; }
  bool isReal() const { return kind == Float || kind == BFloat; }
  Scalar withBits(unsigned count) const { return {kind, count}; }
};

constexpr Scalar pred{Scalar::Predicate, 1}, u32{Scalar::Unsigned, 32}, u64{Scalar::Unsigned, 64},
    f32{Scalar::Float, 32}, tf32{Scalar::TensorFloat, 32};

/// Declarations and the carry flag outlast the assembly statement that makes them.
class Registers {
public:
  explicit Registers(llvm::Function &function) : function(function) {}

  llvm::AllocaInst *allocate(llvm::Type *type);
  void open() { scopes.emplace_back(); }
  void close();
  void declare(const Statement &declaration);
  /// Null for a name that is not declared.
  llvm::AllocaInst *find(llvm::StringRef name);
  llvm::AllocaInst *carry();

  /// The operands of the current assembly statement, with the value of each that has one on entry.
  struct Argument {
    llvm::AllocaInst *slot;
    llvm::Value *initial;
  };
  std::vector<Argument> arguments;

private:
  struct Declared {
    unsigned bits;
    uint64_t count;
    std::map<uint64_t, llvm::AllocaInst *> slots;
  };

  llvm::Function &function;
  std::vector<std::map<std::string, Declared>> scopes{1};
  llvm::AllocaInst *carryFlag = nullptr;
};

} // namespace chip::ptx
