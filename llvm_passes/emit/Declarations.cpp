#include "emit/Declarations.h"

#include "image/DeviceAbi.h"
#include "spirv/AddressSpaces.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace chip::emit {
namespace {

/// Later versions add nothing that kernels need.
constexpr uint32_t newestMinor = 4;
constexpr uint32_t openclVersion = 200000;

[[noreturn]] void refuse(Type *type) {
  std::string text;
  raw_string_ostream(text) << "it uses the type " << *type << ", which SPIR-V lacks";
  throw Unsupported(text);
}

} // namespace

Declarations::Declarations(LLVMContext &context, const Target &target) : target(target), context(context) {}

void Declarations::use(spv::Capability capability, const char *extension) {
  capabilities.insert(capability);
  if (extension)
    extensions.insert(extension);
}

Id Declarations::intern(spv::Op op, Words operands, unsigned idPlace) {
  auto [entry, isNew] = interned.try_emplace({op, operands}, bound);
  if (isNew) {
    operands.insert(operands.begin() + idPlace, newId());
    globals.add(op, operands);
  }
  return entry->second;
}

Id Declarations::vectorOf(Id element, unsigned count) {
  if (count > 4)
    use(spv::CapabilityVector16);
  return intern(spv::OpTypeVector, {element, count});
}

Id Declarations::type(Type *type) {
  if (type->isVoidTy())
    return intern(spv::OpTypeVoid, {});
  if (type->isPtrOrPtrVectorTy())
    return pointerType(type, Type::getInt8Ty(context));
  if (type->isArrayTy() && type->getArrayNumElements() > 0)
    return intern(spv::OpTypeArray, {this->type(type->getArrayElementType()), number(type->getArrayNumElements())});
  if (type->isAggregateType()) {
    Words members;
    if (type->isStructTy())
      for (Type *member : type->subtypes())
        members.push_back(this->type(member));
    return intern(spv::OpTypeStruct, members);
  }
  if (!stored::isNative(type))
    refuse(type);
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    return vectorOf(this->type(vector->getElementType()), vector->getNumElements());
  uint32_t bits = type->getPrimitiveSizeInBits();
  if (bits == 1)
    return intern(spv::OpTypeBool, {});
  if (type->isFloatingPointTy()) {
    if (bits != 32)
      use(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return intern(spv::OpTypeFloat, {bits});
  }
  if (bits != 32)
    use(bits == 8 ? spv::CapabilityInt8 : bits == 16 ? spv::CapabilityInt16 : spv::CapabilityInt64);
  return intern(spv::OpTypeInt, {bits, 0});
}

Id Declarations::pointerType(Type *pointer, Type *pointee) {
  if (auto *vector = dyn_cast<FixedVectorType>(pointer)) {
    if (is_contained(target.capabilities.spirvExtensions, "SPV_INTEL_masked_gather_scatter"))
      use(spv::CapabilityMaskedGatherScatterINTEL, "SPV_INTEL_masked_gather_scatter");
    return vectorOf(pointerType(vector->getElementType(), pointee), vector->getNumElements());
  }
  spv::StorageClass storage = spv::StorageClassGeneric;
  switch (pointer->getPointerAddressSpace()) {
  case SpirPrivate: storage = spv::StorageClassFunction; break;
  case SpirGlobal: storage = spv::StorageClassCrossWorkgroup; break;
  case SpirLocal: storage = spv::StorageClassWorkgroup; break;
  case SpirGeneric: use(spv::CapabilityGenericPointer); break;
  default: refuse(pointer);
  }
  return intern(spv::OpTypePointer, {storage, type(pointee)});
}

Id Declarations::signature(Function &function) {
  Words types{type(function.getReturnType())};
  for (Argument &argument : function.args())
    types.push_back(argument.hasByValAttr() ? pointerType(argument.getType(), argument.getParamByValType())
                                            : type(argument.getType()));
  return intern(spv::OpTypeFunction, types);
}

Id Declarations::number(uint32_t value) { return constant(ConstantInt::get(Type::getInt32Ty(context), value)); }

Id Declarations::constant(Constant *constant) {
  Type *kind = constant->getType();
  Words operands{type(kind)};
  // An undefined value becomes zero, which also stands in for LLVM's `freeze`.
  bool zero = isa<UndefValue>(constant) || constant->isNullValue();
  if (kind->isIntegerTy(1))
    return intern(zero ? spv::OpConstantFalse : spv::OpConstantTrue, operands, 1);
  if (kind->isIntegerTy() || kind->isFloatingPointTy()) {
    uint64_t bits = zero                        ? 0
                    : isa<ConstantFP>(constant) ? cast<ConstantFP>(constant)->getValue().bitcastToAPInt().getZExtValue()
                                                : cast<ConstantInt>(constant)->getZExtValue();
    operands.push_back(Lo_32(bits));
    if (kind->getPrimitiveSizeInBits() == 64)
      operands.push_back(Hi_32(bits));
    return intern(spv::OpConstant, operands, 1);
  }
  if (zero)
    return intern(spv::OpConstantNull, operands, 1);
  for (unsigned index = 0; Constant *element = constant->getAggregateElement(index); index++)
    operands.push_back(this->constant(element));
  return intern(spv::OpConstantComposite, operands, 1);
}

void Declarations::decorate(Id id, Words decoration) {
  decoration.insert(decoration.begin(), id);
  decorations.add(spv::OpDecorate, decoration);
}

void Declarations::import(Id id, StringRef name) {
  use(spv::CapabilityLinkage);
  decorations.add(spv::OpDecorate, {id, spv::DecorationLinkageAttributes}, name, {spv::LinkageTypeImport});
}

Id Declarations::variable(Id pointee, spv::StorageClass storage, StringRef name) {
  Id pointer = intern(spv::OpTypePointer, {storage, pointee}), id = newId();
  globals.add(spv::OpVariable, {pointer, id, storage});
  names.add(spv::OpName, {id}, name);
  if (storage == spv::StorageClassInput || hasVersion(4))
    interface.push_back(id);
  return id;
}

Id Declarations::sharedVariable(GlobalVariable &shared) {
  if (!values.contains(&shared)) {
    Id id = variable(type(shared.getValueType()), spv::StorageClassWorkgroup,
                     std::string(abi::entryPoint) + ".shared" + std::to_string(interface.size() + bound));
    decorate(id, {spv::DecorationAlignment, static_cast<uint32_t>(shared.getAlign().valueOrOne().value())});
    values[&shared] = id;
  }
  return values[&shared];
}

Id Declarations::builtIn(spv::BuiltIn which, const char *name, Type *type) {
  Id &id = builtIns[which];
  if (!id) {
    std::string symbol = std::string("__spirv_BuiltIn") + name;
    id = variable(this->type(type), spv::StorageClassInput, symbol);
    decorate(id, {spv::DecorationBuiltIn, which});
    decorate(id, {spv::DecorationConstant});
    import(id, symbol);
  }
  return id;
}

Id Declarations::function(Function &function) {
  if (Id known = values.lookup(&function))
    return known;
  Id id = values[&function] = newId();
  // A driver would take a function named like one of its own for that.
  names.add(spv::OpName, {id}, function.hasLocalLinkage() ? "chip_function" + std::to_string(id) : function.getName());
  if (function.isDeclaration()) {
    import(id, function.getName());
    imports.add(spv::OpFunction, {type(function.getReturnType()), id, 0, signature(function)});
    for (Argument &argument : function.args())
      imports.add(spv::OpFunctionParameter, {type(argument.getType()), newId()});
    imports.add(spv::OpFunctionEnd);
  }
  return id;
}

void Declarations::requireSubgroups() {
  subgroups = true;
  use(spv::CapabilitySubgroupDispatch);
}

void Declarations::writeExecutionModes(Section &section, Id kernel) {
  section.add(spv::OpExecutionMode, {kernel, spv::ExecutionModeContractionOff});
  std::optional<Dim3> group = target.shape.itemPerBlock ? Dim3{} : target.variant.block;
  if (group && target.shape.linearItems)
    group = Dim3{static_cast<uint32_t>(group->count())};
  if (group)
    section.add(spv::OpExecutionMode, {kernel, spv::ExecutionModeLocalSize, group->x, group->y, group->z});
  // float16 says that the kernel has its own vectors, so the driver does not try to make more.
  constexpr uint32_t sixteenFloats = 16 << 16 | 5;
  if (target.shape.itemPerBlock)
    section.add(spv::OpExecutionMode, {kernel, spv::ExecutionModeVecTypeHint, sixteenFloats});
  if (subgroups)
    section.add(spv::OpExecutionMode, {kernel, spv::ExecutionModeSubgroupSize, abi::warpSize});
}

Bytes Declarations::finish(Function &kernel) {
  Id entry = function(kernel);
  Section head{{spv::MagicNumber, 1 << 16 | std::min(target.capabilities.spirvMinor, newestMinor) << 8, 0, bound, 0}};
  for (spv::Capability capability : capabilities)
    head.add(spv::OpCapability, {capability});
  for (const std::string &extension : extensions)
    head.add(spv::OpExtension, {}, extension);
  head.add(spv::OpExtInstImport, {openclSet}, "OpenCL.std");
  head.add(spv::OpMemoryModel, {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
  head.add(spv::OpEntryPoint, {spv::ExecutionModelKernel, entry}, abi::entryPoint, interface);
  writeExecutionModes(head, entry);
  head.add(spv::OpSource, {spv::SourceLanguageOpenCL_C, openclVersion});
  for (const Section *section : {&names, &decorations, &globals, &imports, &definitions})
    append_range(head.words, section->words);
  const auto *bytes = reinterpret_cast<const uint8_t *>(head.words.data());
  return {bytes, bytes + head.words.size() * sizeof(uint32_t)};
}

} // namespace chip::emit
