// The part of a driver's SPIR-V module that is outside its functions. Each thing is declared at its first use.
#pragma once

#include "spirv/ModuleWriter.h"
#include "support/Target.h"

#include <set>

namespace chip::emit {

using stored::Id;
using stored::Section;
using stored::Words;

class Declarations {
public:
  Declarations(llvm::LLVMContext &context, const Target &target);

  Id newId() { return bound++; }
  void use(spv::Capability capability, const char *extension = nullptr);
  bool hasVersion(uint32_t minor) const { return target.capabilities.spirvMinor >= minor; }

  /// Pointers point to bytes.
  Id type(llvm::Type *type);
  /// `pointer`, which may be a vector, with another pointee.
  Id pointerType(llvm::Type *pointer, llvm::Type *pointee);
  Id signature(llvm::Function &function);
  Id constant(llvm::Constant *constant);
  Id number(uint32_t value);
  Id sharedVariable(llvm::GlobalVariable &variable);
  Id builtIn(spv::BuiltIn which, const char *name, llvm::Type *type);
  /// One without a body is imported by its name.
  Id function(llvm::Function &function);
  void decorate(Id id, Words decoration);
  void requireSubgroups();

  Bytes finish(llvm::Function &kernel);

  const Target &target;
  Section definitions;

private:
  Id bound = 1;

public:
  const Id openclSet = newId();

private:
  /// Equal declarations are one. The result's id goes before operand number `idPlace`.
  Id intern(spv::Op op, Words operands, unsigned idPlace = 0);
  Id vectorOf(Id element, unsigned count);
  Id variable(Id pointee, spv::StorageClass storage, llvm::StringRef name);
  void import(Id id, llvm::StringRef name);
  void writeExecutionModes(Section &section, Id kernel);

  llvm::LLVMContext &context;
  std::set<spv::Capability> capabilities{spv::CapabilityAddresses, spv::CapabilityKernel};
  std::set<std::string> extensions;
  Section names, decorations, globals, imports;
  Words interface;
  bool subgroups = false;
  std::map<std::pair<spv::Op, Words>, Id> interned;
  llvm::DenseMap<const llvm::Value *, Id> values;
  std::map<spv::BuiltIn, Id> builtIns;
};

} // namespace chip::emit
