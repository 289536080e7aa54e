#include "spirv/ModuleWriter.h"

#include "support/Target.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

#include <cstring>

using namespace llvm;

namespace chip::stored {

void Section::add(spv::Op op, ArrayRef<uint32_t> operands) {
  if (operands.size() >= 0xffff)
    throw Unsupported("a name, type, constant or switch that is past SPIR-V's limit of 65,535 words");
  words.push_back((operands.size() + 1) << spv::WordCountShift | op);
  append_range(words, operands);
}

void Section::add(spv::Op op, Words before, StringRef text, ArrayRef<uint32_t> after) {
  size_t start = before.size();
  before.resize(start + text.size() / 4 + 1);
  copy(text, reinterpret_cast<char *>(&before[start]));
  append_range(before, after);
  add(op, before);
}

ModuleWriter::ModuleWriter(LLVMContext &context) : context(context) { context.getMDKindNames(metadataKinds); }

Id ModuleWriter::define(spv::Op op, Words operands) {
  operands.insert(operands.begin(), newId());
  globals.add(op, operands);
  return operands[0];
}

Id ModuleWriter::defineValue(spv::Op op, Id type, Words operands) {
  operands.insert(operands.begin(), {type, newId()});
  globals.add(op, operands);
  return operands[1];
}

Id ModuleWriter::unique(spv::Op op, const Words &operands) {
  Id &id = uniqueIds[{op, operands}];
  return id ? id : id = define(op, operands);
}

Id ModuleWriter::pointerType(Type *pointee, spv::StorageClass storageClass) {
  return unique(spv::OpTypePointer, {storageClass, type(pointee)});
}

Id ModuleWriter::functionType(const Words &resultAndParameters) {
  return unique(spv::OpTypeFunction, resultAndParameters);
}

Id ModuleWriter::number(uint32_t value) { return constant(ConstantInt::get(Type::getInt32Ty(context), value)); }

Id ModuleWriter::string(StringRef text) {
  Id &id = stringIds[text];
  if (!id)
    strings.add(spv::OpString, {id = newId()}, text);
  return id;
}

Id ModuleWriter::type(Type *type) {
  Id id = written.lookup(type);
  if (!id)
    written[type] = id = writeType(type);
  return id;
}

Id ModuleWriter::standIn(StandIn kind, uint32_t size, Type *element, uint32_t count) {
  Words array{type(element), number(count)};
  note(globals, Note::StandIn, {number(static_cast<uint32_t>(kind)), number(size), array[0]});
  return count ? define(spv::OpTypeArray, array) : define(spv::OpTypeStruct, {});
}

Id ModuleWriter::writeType(Type *type) {
  Type *byte = Type::getInt8Ty(context);
  uint32_t bits = type->getScalarSizeInBits();
  switch (type->getTypeID()) {
  case Type::VoidTyID: return define(spv::OpTypeVoid, {});
  case Type::HalfTyID:
  case Type::FloatTyID:
  case Type::DoubleTyID: return define(spv::OpTypeFloat, {bits});
  case Type::BFloatTyID: return standIn(StandIn::BFloat, bits, byte, 2);
  case Type::IntegerTyID:
    if (!isNative(type))
      return standIn(StandIn::Integer, bits, byte, (bits + 7) / 8);
    return bits == 1 ? define(spv::OpTypeBool, {}) : define(spv::OpTypeInt, {bits, 0});
  case Type::PointerTyID: return pointerType(byte, storageClassOf(type->getPointerAddressSpace()));
  case Type::FixedVectorTyID: {
    uint32_t count = cast<FixedVectorType>(type)->getNumElements();
    return isNative(type) ? define(spv::OpTypeVector, {this->type(type->getScalarType()), count})
                          : standIn(StandIn::Vector, count, type->getScalarType(), count);
  }
  case Type::ArrayTyID:
    if (uint64_t count = type->getArrayNumElements())
      return define(spv::OpTypeArray, {this->type(type->getArrayElementType()),
                                       constant(ConstantInt::get(Type::getInt64Ty(context), count))});
    return standIn(StandIn::EmptyArray, 0, type->getArrayElementType(), 0);
  case Type::StructTyID: {
    Words members;
    for (Type *member : type->subtypes())
      members.push_back(this->type(member));
    Id id = define(spv::OpTypeStruct, members);
    if (cast<StructType>(type)->isPacked())
      decorations.add(spv::OpDecorate, {id, spv::DecorationCPacked});
    return id;
  }
  default: {
    std::string name;
    raw_string_ostream(name) << *type;
    throw Unsupported("the type " + name);
  }
  }
}

Id ModuleWriter::constant(Constant *constant) {
  Id id = written.lookup(constant);
  if (!id)
    written[constant] = id = writeConstant(constant);
  return id;
}

Id ModuleWriter::writeConstant(Constant *value) {
  if (isa<Function>(value))
    return newId();
  if (auto *variable = dyn_cast<GlobalVariable>(value))
    return writeVariable(*variable);
  Id typeId = type(value->getType());
  if (isa<PoisonValue>(value))
    note(globals, Note::Flags, {number(1)});
  if (isa<UndefValue>(value))
    return defineValue(spv::OpUndef, typeId, {});
  if (value->getType()->isIntegerTy(1))
    return defineValue(value->isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse, typeId, {});
  if (isa<ConstantPointerNull, ConstantAggregateZero>(value))
    return defineValue(spv::OpConstantNull, typeId, {});

  Words parts;
  if (isa<ConstantInt, ConstantFP>(value)) {
    APInt bits =
        isa<ConstantInt>(value) ? value->getUniqueInteger() : cast<ConstantFP>(value)->getValue().bitcastToAPInt();
    bool native = isNative(value->getType());
    unsigned step = native ? 32 : 8;
    for (unsigned at = 0; at < bits.getBitWidth(); at += step) {
      uint32_t part = bits.extractBitsAsZExtValue(std::min(step, bits.getBitWidth() - at), at);
      parts.push_back(native ? part : constant(ConstantInt::get(Type::getInt8Ty(context), part)));
    }
    return defineValue(native ? spv::OpConstant : spv::OpConstantComposite, typeId, parts);
  }
  if (!isa<ConstantAggregate, ConstantDataSequential>(value))
    throw Unsupported("the address of a label or an alias");
  while (Constant *element = value->getAggregateElement(parts.size()))
    parts.push_back(constant(element));
  return defineValue(spv::OpConstantComposite, typeId, parts);
}

Id ModuleWriter::writeVariable(GlobalVariable &variable) {
  if (variable.getAddressSpace() != SharedSpace)
    throw std::logic_error("the variable " + variable.getName().str() + " is not in the segment");
  Id id = defineValue(spv::OpVariable, pointerType(variable.getValueType(), spv::StorageClassWorkgroup),
                      {spv::StorageClassWorkgroup});
  names.add(spv::OpName, {id}, variable.getName());
  if (MaybeAlign alignment = variable.getAlign())
    decorations.add(spv::OpDecorate, {id, spv::DecorationAlignment, static_cast<uint32_t>(alignment->value())});
  if (variable.isDeclaration())
    markImported(id, variable.getName());
  return defineValue(spv::OpSpecConstantOp, type(variable.getType()), {spv::OpBitcast, id});
}

void ModuleWriter::markImported(Id id, StringRef name) {
  decorations.add(spv::OpDecorate, {id, spv::DecorationLinkageAttributes}, name, {spv::LinkageTypeImport});
}

Id ModuleWriter::import(const Instruction &instruction) {
  Operation operation = Operation::of(instruction);
  Words types{type(instruction.getType())};
  for (Value *operand : instruction.operands())
    types.push_back(type(operand->getType()));
  Id signature = functionType(types);
  std::string name = operation.importName(signature);
  Id &id = importIds[name];
  if (!id) {
    markImported(id = newId(), name);
    declarations.add(spv::OpFunction, {types[0], id, spv::FunctionControlMaskNone, signature});
    for (Id parameter : drop_begin(types))
      declarations.add(spv::OpFunctionParameter, {parameter, newId()});
    declarations.add(spv::OpFunctionEnd);
  }
  return id;
}

void ModuleWriter::note(Section &section, Note note, ArrayRef<Id> operands) {
  Words words{type(Type::getVoidTy(context)), newId(), noteSetId, static_cast<uint32_t>(note)};
  append_range(words, operands);
  section.add(spv::OpExtInst, words);
}

Id ModuleWriter::node(MDNode *tuple) {
  Id voidType = type(Type::getVoidTy(context));
  auto [known, isNew] = written.try_emplace(tuple, voidType);
  if (!isNew)
    return known->second;
  Words words{noteSetId, static_cast<uint32_t>(Note::Node)};
  for (Metadata *operand : tuple->operands())
    if (auto *text = dyn_cast_or_null<MDString>(operand))
      words.push_back(string(text->getString()));
    else if (auto *data = mdconst::dyn_extract_or_null<ConstantData>(operand))
      words.push_back(constant(data));
    else if (auto *inner = dyn_cast_or_null<MDTuple>(operand))
      words.push_back(node(inner));
  return written[tuple] = defineValue(spv::OpExtInst, voidType, words);
}

void ModuleWriter::noteMetadata(Section &section, ArrayRef<std::pair<unsigned, MDNode *>> attachments) {
  // Alias scopes hold for one thread, and only together with their declarations, which are not stored.
  for (auto [kind, attached] : attachments)
    if (isa<MDTuple>(attached) && kind != LLVMContext::MD_alias_scope && kind != LLVMContext::MD_noalias)
      note(section, Note::Attachment, {string(metadataKinds[kind]), node(attached)});
}

void ModuleWriter::noteAttributes(Section &section, AttributeList attributes) {
  Words triples;
  for (unsigned index : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(index)) {
      if (attribute.isStringAttribute()) {
        triples.append({number(index), string(attribute.getKindAsString()), string(attribute.getValueAsString())});
      } else if (attribute.isTypeAttribute() || attribute.isIntAttribute() || attribute.isEnumAttribute()) {
        uint64_t amount = attribute.isIntAttribute() ? attribute.getValueAsInt() : 0;
        Id value = attribute.isTypeAttribute() ? type(attribute.getValueAsType())
                                               : constant(ConstantInt::get(Type::getInt64Ty(context), amount));
        triples.append({number(index), string(Attribute::getNameFromAttrKind(attribute.getKindAsEnum())), value});
      }
    }
  note(section, Note::Attributes, triples);
}

Bytes ModuleWriter::finish() const {
  Section head{{spv::MagicNumber, 0x10000, 0, bound, 0}};
  for (uint32_t capability :
       {spv::CapabilityAddresses, spv::CapabilityLinkage, spv::CapabilityKernel, spv::CapabilityGenericPointer,
        spv::CapabilityInt8, spv::CapabilityInt16, spv::CapabilityInt64, spv::CapabilityFloat16, spv::CapabilityFloat64,
        spv::CapabilityVector16})
    head.add(spv::OpCapability, {capability});
  head.add(spv::OpExtension, {}, "SPV_KHR_non_semantic_info");
  head.add(spv::OpExtInstImport, {noteSetId}, noteSet);
  head.add(spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});

  Bytes bytes;
  for (const Section *section :
       std::initializer_list<const Section *>{&head, &entryPoints, &strings, &names, &decorations, &globals,
                                              &functionNotes, &declarations, &definitions}) {
    const auto *start = reinterpret_cast<const uint8_t *>(section->words.data());
    bytes.insert(bytes.end(), start, start + section->words.size() * sizeof(uint32_t));
  }
  return bytes;
}

} // namespace chip::stored
