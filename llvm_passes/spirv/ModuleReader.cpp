#include "spirv/ModuleReader.h"

#include "support/Target.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>

#include <cstring>

using namespace llvm;

namespace chip::stored {
namespace {

Record takeOne(ArrayRef<uint32_t> &words) {
  require(!words.empty());
  uint32_t count = words[0] >> spv::WordCountShift;
  require(count > 0 && count <= words.size());
  Record record{static_cast<spv::Op>(words[0] & spv::OpCodeMask), words.slice(1, count - 1)};
  words = words.drop_front(count);
  return record;
}

Constant *fromBits(Type *type, const APInt &bits) {
  require(type->isIntegerTy() || type->isFloatingPointTy());
  APInt exact = bits.zextOrTrunc(type->getScalarSizeInBits());
  return type->isIntegerTy() ? ConstantInt::get(type, exact)
                             : ConstantFP::get(type, APFloat(type->getFltSemantics(), exact));
}

} // namespace

Record Record::take(ArrayRef<uint32_t> &words) {
  for (const uint32_t *start = words.data();;) {
    const uint32_t *end = words.data();
    Record record = takeOne(words);
    if (record.op != spv::OpExtInst || record[3] >= static_cast<uint32_t>(Note::Node)) {
      record.notes = {start, end};
      return record;
    }
  }
}

StringRef Record::text(size_t index) const {
  const auto *start = reinterpret_cast<const char *>(from(index).data());
  return {start, strnlen(start, from(index).size() * sizeof(uint32_t))};
}

SmallVector<Record, 1> Record::notesOf(Note kind) const {
  SmallVector<Record, 1> found;
  for (ArrayRef<uint32_t> rest = notes; !rest.empty();)
    if (Record note = takeOne(rest); note[3] == static_cast<uint32_t>(kind))
      found.push_back({note.op, note.from(4)});
  return found;
}

ModuleReader::ModuleReader(ByteView spirv, Module &module)
    : module(module), context(module.getContext()), words(spirv.size() / sizeof(uint32_t)) {
  constexpr size_t headerWords = 5;
  require(words.size() > headerWords);
  std::memcpy(words.data(), spirv.data(), words.size() * sizeof(uint32_t));
  require(words[0] == spv::MagicNumber);
  for (ArrayRef<uint32_t> rest = ArrayRef(words).drop_front(headerWords); !rest.empty();) {
    Record record = Record::take(rest);
    index(record);
    if (record.op == spv::OpFunction)
      while (takeOne(rest).op != spv::OpFunctionEnd)
        ;
  }
}

void ModuleReader::index(const Record &record) {
  bool hasResult = false, hasType = false;
  spv::HasResultAndType(record.op, &hasResult, &hasType);
  if (hasResult)
    definitions[record[hasType]] = record;
  if (record.op == spv::OpExtInstImport) {
    require(record.text(1) == noteSet);
  } else if (record.op == spv::OpEntryPoint) {
    kernels.emplace_back(record.text(2), record[1]);
  } else if (record.op == spv::OpExtInst && record[3] == static_cast<uint32_t>(Note::Function)) {
    functionNotes[string(record[4])] = record;
  } else if (record.op == spv::OpName) {
    names[record[0]] = record.text(1);
  } else if (record.op == spv::OpDecorate && record[1] == spv::DecorationAlignment) {
    require(isPowerOf2_32(record[2]));
    alignments[record[0]] = Align(record[2]);
  } else if (record.op == spv::OpDecorate && record[1] == spv::DecorationCPacked) {
    packed.insert(record[0]);
  } else if (record.op == spv::OpDecorate && record[1] == spv::DecorationLinkageAttributes) {
    imported.insert(record[0]);
    names[record[0]] = record.text(2);
  }
}

const Record &ModuleReader::definition(Id id) const {
  auto found = definitions.find(id);
  require(found != definitions.end());
  return found->second;
}

Type *ModuleReader::type(Id id) {
  auto [known, isNew] = types.try_emplace(id);
  if (!isNew)
    return require(known->second), known->second;
  Type *made = readType(id, definition(id));
  return types[id] = made;
}

Type *ModuleReader::pointee(Id pointerType) { return type(definition(pointerType)[2]); }

Type *ModuleReader::readType(Id id, const Record &record) {
  for (const Record &note : record.notesOf(Note::StandIn))
    switch (static_cast<StandIn>(number(note[0]))) {
    case StandIn::Integer: return Type::getIntNTy(context, number(note[1]));
    case StandIn::BFloat: return Type::getBFloatTy(context);
    case StandIn::Vector: return FixedVectorType::get(type(note[2]), number(note[1]));
    case StandIn::EmptyArray: return ArrayType::get(type(note[2]), 0);
    }
  auto typesFrom = [&](size_t index) { return map_to_vector(record.from(index), [&](Id part) { return type(part); }); };
  switch (record.op) {
  case spv::OpTypeVoid: return Type::getVoidTy(context);
  case spv::OpTypeBool: return Type::getInt1Ty(context);
  case spv::OpTypeInt: return Type::getIntNTy(context, record[1]);
  case spv::OpTypeFloat:
    return record[1] == 16   ? Type::getHalfTy(context)
           : record[1] == 32 ? Type::getFloatTy(context)
                             : Type::getDoubleTy(context);
  case spv::OpTypePointer: return PointerType::get(context, addressSpaceOf(record[1]));
  case spv::OpTypeVector: return FixedVectorType::get(type(record[1]), record[2]);
  case spv::OpTypeArray: return ArrayType::get(type(record[1]), number(record[2]));
  case spv::OpTypeStruct: return StructType::get(context, typesFrom(1), packed.contains(id));
  default: return require(record.op == spv::OpTypeFunction), FunctionType::get(type(record[1]), typesFrom(2), false);
  }
}

Constant *ModuleReader::constant(Id id) {
  auto [known, isNew] = constants.try_emplace(id);
  if (!isNew)
    return require(known->second), known->second;
  Constant *made = readConstant(id, definition(id));
  return constants[id] = made;
}

uint64_t ModuleReader::number(Id id) {
  auto *value = dyn_cast<ConstantInt>(constant(id));
  return require(value), value->getLimitedValue();
}

Constant *ModuleReader::readConstant(Id id, const Record &record) {
  Type *result = type(record[0]);
  switch (record.op) {
  case spv::OpUndef: return record.notesOf(Note::Flags).empty() ? UndefValue::get(result) : PoisonValue::get(result);
  case spv::OpConstantTrue: return ConstantInt::getTrue(context);
  case spv::OpConstantFalse: return ConstantInt::getFalse(context);
  case spv::OpConstantNull: return Constant::getNullValue(result);
  case spv::OpConstant:
    return fromBits(result, APInt(64, Make_64(record.from(2).size() > 1 ? record[3] : 0, record[2])));
  case spv::OpConstantComposite: return readComposite(result, record.from(2));
  case spv::OpSpecConstantOp: return constant(record[3]);
  case spv::OpFunction: return readFunction(id, record);
  default: {
    require(record.op == spv::OpVariable);
    Type *held = pointee(record[0]);
    bool external = imported.contains(id);
    auto *variable =
        new GlobalVariable(module, held, false, external ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
                           external ? nullptr : UndefValue::get(held), names.lookup(id), nullptr,
                           GlobalValue::NotThreadLocal, SharedSpace);
    variable->setAlignment(alignment(id));
    return variable;
  }
  }
}

Constant *ModuleReader::readComposite(Type *type, ArrayRef<Id> parts) {
  auto elements = map_to_vector(parts, [&](Id part) { return constant(part); });
  if (auto *structure = dyn_cast<StructType>(type))
    return ConstantStruct::get(structure, elements);
  if (auto *array = dyn_cast<ArrayType>(type))
    return ConstantArray::get(array, elements);
  require(!parts.empty());
  if (type->isVectorTy())
    return ConstantVector::get(elements);
  APInt bits(parts.size() * 8, 0);
  for (auto [index, part] : enumerate(parts))
    bits.insertBits(number(part), index * 8, 8);
  return fromBits(type, bits);
}

Function *ModuleReader::readFunction(Id id, const Record &record) {
  auto *signature = dyn_cast<FunctionType>(type(record[3]));
  require(signature);
  bool external = imported.contains(id);
  Function *function = Function::Create(
      signature, external ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage, names.lookup(id), module);
  Record described = functionNotes.lookup(names.lookup(id));
  function->setAttributes(attributes(described, function->getAttributes()));
  for (auto [kind, node] : attachments(described))
    function->setMetadata(kind, node);
  if (!external)
    unread.emplace_back(function, ArrayRef<uint32_t>(record.operands.end(), words.data() + words.size()));
  return function;
}

AttributeList ModuleReader::attributes(const Record &record, AttributeList list) {
  for (const Record &note : record.notesOf(Note::Attributes))
    for (size_t at = 0; at < note.operands.size(); at += 3) {
      StringRef name = string(note[at + 1]);
      Attribute::AttrKind kind = Attribute::getAttrKindFromName(name);
      Id value = note[at + 2];
      bool isText = definition(value).op == spv::OpString;
      if (isText || kind != Attribute::None)
        list =
            list.addAttributeAtIndex(context, number(note[at]),
                                     isText                            ? Attribute::get(context, name, string(value))
                                     : Attribute::isTypeAttrKind(kind) ? Attribute::get(context, kind, type(value))
                                                                       : Attribute::get(context, kind, number(value)));
    }
  return list;
}

Metadata *ModuleReader::metadata(Id id) {
  const Record &record = definition(id);
  if (record.op == spv::OpString)
    return MDString::get(context, string(id));
  if (record.op == spv::OpTypeVoid)
    return nullptr;
  if (record.op != spv::OpExtInst)
    return ConstantAsMetadata::get(constant(id));
  auto [known, isNew] = nodes.try_emplace(id);
  if (!isNew)
    return known->second;
  auto operands = map_to_vector(record.from(4), [&](Id part) { return metadata(part); });
  MDNode *node =
      is_contained(operands, nullptr) ? MDNode::getDistinct(context, operands) : MDNode::get(context, operands);
  for (auto [index, operand] : enumerate(operands))
    if (!operand)
      node->replaceOperandWith(index, node);
  return nodes[id] = node;
}

SmallVector<std::pair<StringRef, MDNode *>> ModuleReader::attachments(const Record &record) {
  SmallVector<std::pair<StringRef, MDNode *>> found;
  for (const Record &note : record.notesOf(Note::Attachment))
    found.emplace_back(string(note[0]), dyn_cast_or_null<MDNode>(metadata(note[1])));
  return found;
}

} // namespace chip::stored
