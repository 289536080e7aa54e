// An index of a stored module, from which types, constants and declarations are made when they are first asked for.
#pragma once

#include "image/Bytes.h"
#include "spirv/Encoding.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Module.h>

namespace chip::stored {

/// One SPIR-V instruction, with the notes that describe it.
struct Record {
  spv::Op op = spv::OpNop;
  llvm::ArrayRef<uint32_t> operands, notes;

  /// Takes the first instruction off `words`.
  static Record take(llvm::ArrayRef<uint32_t> &words);

  uint32_t operator[](size_t index) const { return require(index < operands.size()), operands[index]; }
  llvm::ArrayRef<uint32_t> from(size_t index) const { return require(index <= operands.size()), operands.slice(index); }
  llvm::StringRef text(size_t index) const;
  /// The operands of each note of this kind.
  llvm::SmallVector<Record, 1> notesOf(Note kind) const;
};

class ModuleReader {
public:
  ModuleReader(ByteView spirv, llvm::Module &module);

  const Record &definition(Id id) const;
  llvm::Type *type(Id id);
  llvm::Type *pointee(Id pointerType);
  llvm::Constant *constant(Id id);
  uint64_t number(Id id);
  llvm::StringRef string(Id id) const { return definition(id).text(1); }
  llvm::MaybeAlign alignment(Id id) const { return alignments.lookup(id); }
  std::optional<Operation> operation(Id function) const { return Operation::ofImport(names.lookup(function)); }
  llvm::SmallVector<std::pair<llvm::StringRef, llvm::MDNode *>> attachments(const Record &record);
  /// `list`, and the attributes that the record's notes give.
  llvm::AttributeList attributes(const Record &record, llvm::AttributeList list);

  std::vector<std::pair<llvm::StringRef, Id>> kernels;
  /// Functions that have been declared and wait for their bodies, which start at their parameters.
  std::vector<std::pair<llvm::Function *, llvm::ArrayRef<uint32_t>>> unread;

private:
  void index(const Record &record);
  llvm::Type *readType(Id id, const Record &record);
  llvm::Constant *readConstant(Id id, const Record &record);
  llvm::Constant *readComposite(llvm::Type *type, llvm::ArrayRef<Id> parts);
  llvm::Function *readFunction(Id id, const Record &record);
  llvm::Metadata *metadata(Id id);

  llvm::Module &module;
  llvm::LLVMContext &context;
  std::vector<uint32_t> words;
  llvm::DenseMap<uint64_t, Record> definitions;
  llvm::DenseMap<llvm::StringRef, Record> functionNotes;
  llvm::DenseMap<uint64_t, llvm::StringRef> names;
  llvm::DenseMap<uint64_t, llvm::MaybeAlign> alignments;
  llvm::DenseSet<uint64_t> packed, imported;
  llvm::DenseMap<uint64_t, llvm::Type *> types;
  llvm::DenseMap<uint64_t, llvm::Constant *> constants;
  llvm::DenseMap<uint64_t, llvm::MDNode *> nodes;
};

} // namespace chip::stored
