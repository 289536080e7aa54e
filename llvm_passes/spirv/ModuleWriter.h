// Everything of a SPIR-V module that is outside its functions, each thing written when it is first asked for.
#pragma once

#include "image/Bytes.h"
#include "spirv/Encoding.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace chip::stored {

struct Section {
  std::vector<uint32_t> words;

  void add(spv::Op op, llvm::ArrayRef<uint32_t> operands = {});
  void add(spv::Op op, Words before, llvm::StringRef text, llvm::ArrayRef<uint32_t> after = {});
};

class ModuleWriter {
public:
  explicit ModuleWriter(llvm::LLVMContext &context);

  Id newId() { return bound++; }
  /// Every pointer points to bytes; an access casts it first.
  Id type(llvm::Type *type);
  Id pointerType(llvm::Type *pointee, spv::StorageClass storageClass);
  Id functionType(const Words &resultAndParameters);
  Id constant(llvm::Constant *constant);
  Id number(uint32_t value);
  Id string(llvm::StringRef text);
  /// The imported function that stands for `instruction`.
  Id import(const llvm::Instruction &instruction);

  void note(Section &section, Note note, llvm::ArrayRef<Id> operands);
  void noteMetadata(Section &section, llvm::ArrayRef<std::pair<unsigned, llvm::MDNode *>> attachments);
  void noteAttributes(Section &section, llvm::AttributeList attributes);
  void markImported(Id id, llvm::StringRef name);

  Bytes finish() const;

  Section entryPoints, names, decorations, functionNotes, declarations, definitions;

private:
  Id define(spv::Op op, Words operands);
  Id defineValue(spv::Op op, Id type, Words operands);
  Id unique(spv::Op op, const Words &operands);
  Id standIn(StandIn kind, uint32_t size, llvm::Type *element, uint32_t count);
  Id writeType(llvm::Type *type);
  Id writeConstant(llvm::Constant *constant);
  Id writeVariable(llvm::GlobalVariable &variable);
  Id node(llvm::MDNode *node);

  llvm::LLVMContext &context;
  Id bound = 1;
  Id noteSetId = newId();
  Section strings, globals;
  llvm::SmallVector<llvm::StringRef> metadataKinds;
  llvm::DenseMap<const void *, Id> written;
  llvm::StringMap<Id> stringIds, importIds;
  std::map<std::pair<spv::Op, Words>, Id> uniqueIds;
};

} // namespace chip::stored
