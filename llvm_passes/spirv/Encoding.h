// What the writer and the reader of the stored form agree on. docs/format.md describes it.
#pragma once

#include <llvm/IR/Instructions.h>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

namespace chip::stored {

using Id = uint32_t;
using Words = llvm::SmallVector<uint32_t, 8>;

constexpr const char *noteSet = "NonSemantic.CHIP.1";

/// The instructions of noteSet. Those before Node describe the next instruction that is not one of them.
enum class Note : uint32_t {
  /// A constant made by packFlags, or 1 for an OpUndef that is poison.
  Flags = 1,
  /// Triples of a function's or a call's attribute index, a name, and a constant, type or string.
  Attributes,
  /// The name of a kind of metadata, and a Node.
  Attachment,
  /// A StandIn, a size, and an element type.
  StandIn,
  /// A metadata node: strings, constants, nodes, and the void type for the node itself.
  Node,
  /// The name of a function. It stands for that function, since no note may come between function declarations.
  Function,
};

/// Types that SPIR-V lacks are arrays of their bytes or elements, or empty structs.
enum class StandIn : uint32_t { Integer, BFloat, Vector, EmptyArray };

bool isNative(const llvm::Type *type);

spv::StorageClass storageClassOf(unsigned addressSpace);
unsigned addressSpaceOf(uint32_t storageClass);

uint32_t packFlags(const llvm::Instruction &instruction);
void unpackFlags(uint32_t flags, llvm::Instruction &instruction);

/// An instruction without its types and operands. Not for calls, phis, terminators or typed address arithmetic.
struct Operation {
  unsigned opcode = 0;
  Words literals;
  /// Of an atomic operation.
  std::string scope;

  static Operation of(const llvm::Instruction &instruction);
  llvm::Instruction *create(llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands) const;

  /// The imported function that stands for an operation without an instruction in SPIR-V.
  std::string importName(Id functionType) const;
  static std::optional<Operation> ofImport(llvm::StringRef name);

  /// The reverse of nativeOpcode. `from` is the type of the first operand.
  static Operation ofNative(spv::Op op, llvm::Type *result, llvm::Type *from);
};

/// The SPIR-V instruction with the same operands and meaning; OpNop if there is none.
spv::Op nativeOpcode(const llvm::Instruction &instruction);

/// Throws for SPIR-V that storeSpirv cannot have written.
void require(bool wellFormed);

} // namespace chip::stored
