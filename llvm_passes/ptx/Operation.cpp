#include "ptx/Operation.h"

#include "ptx/Instructions.h"
#include "support/Builtins.h"
#include "support/Target.h"

#include <llvm/IR/Module.h>

#include <bit>

using namespace llvm;

namespace chip::ptx {

static IntegerType *bitsOf(IRBuilderBase &builder, Type *type) {
  return builder.getIntNTy(type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getFixedValue());
}

Value *toBits(IRBuilderBase &builder, Value *value) {
  return builder.CreateBitOrPointerCast(value, bitsOf(builder, value->getType()));
}

Value *fromBits(IRBuilderBase &builder, Value *bits, Type *type, bool isSigned) {
  return builder.CreateBitOrPointerCast(builder.CreateIntCast(bits, bitsOf(builder, type), isSigned), type);
}

Operation::Operation(const Statement &statement, Registers &registers, Instruction &before)
    : IRBuilder(&before), registers(registers), statement(statement) {
  SmallVector<StringRef, 8> words;
  StringRef(statement.name).split(words, '.');
  name = words.front();
  for (StringRef word : drop_begin(words))
    if (std::optional<Scalar> scalar = Scalar::named(word))
      types.push_back(*scalar);
    else
      modifiers.push_back(word);
}

void Operation::refuse(const std::string &detail) const {
  throw Problem("the PTX instruction '" + statement.name + "'" + (detail.empty() ? "" : " " + detail));
}

void Operation::require(bool condition) const {
  if (!condition)
    refuse();
}

bool Operation::take(StringRef modifier) {
  auto *found = find(modifiers, modifier);
  if (found == modifiers.end())
    return false;
  modifiers.erase(found);
  return true;
}

StringRef Operation::takeOneOf(std::initializer_list<StringRef> choices) {
  const auto *found = find_if(choices, [&](StringRef choice) { return take(choice); });
  return found == choices.end() ? "" : *found;
}

unsigned Operation::choose(std::initializer_list<StringRef> choices) {
  StringRef chosen = takeOneOf(choices);
  require(!chosen.empty());
  return find(choices, chosen) - choices.begin();
}

bool Operation::takeHints(std::initializer_list<StringRef> prefixes) {
  size_t before = modifiers.size();
  erase_if(modifiers, [&](StringRef modifier) {
    return any_of(prefixes, [&](StringRef prefix) { return modifier.starts_with(prefix); });
  });
  return modifiers.size() != before;
}

void Operation::finish() const { require(modifiers.empty()); }

Scalar Operation::type(unsigned index) const {
  require(index < types.size());
  return types[index];
}

const Operand &Operation::operand(unsigned index) const {
  if (index >= operandCount())
    refuse("with so few operands");
  return statement.operands[index];
}

ArrayRef<Operand> Operation::elements(unsigned index, unsigned count) const {
  const Operand &whole = operand(index);
  ArrayRef<Operand> parts = whole.kind == Operand::Vector ? ArrayRef(whole.parts) : ArrayRef(whole);
  if (parts.size() != count)
    refuse("with a vector of " + std::to_string(parts.size()));
  return parts;
}

AllocaInst *Operation::slotOf(const Operand &operand) {
  if (!operand.selector.empty())
    refuse("with the selector ." + operand.selector);
  if (operand.kind == Operand::Argument && operand.number < registers.arguments.size())
    return registers.arguments[operand.number].slot;
  if (operand.kind != Operand::Name)
    refuse("with such operands");
  AllocaInst *slot = registers.find(operand.text);
  if (!slot)
    refuse("with the operand '" + operand.text + "'");
  return slot;
}

Value *Operation::evaluate(const Operand &expression, Scalar as) {
  StringRef sign = expression.text;
  Value *left = read(expression.parts[0], as);
  if (expression.parts.size() == 1) {
    if (sign == "-")
      return as.isReal() ? CreateXor(left, 1ull << (as.width() - 1)) : CreateNeg(left);
    return sign == "~" ? CreateNot(left) : resize(CreateIsNull(left), as.width());
  }
  require(!as.isReal());
  auto opcode = sign == "+"    ? Instruction::Add
                : sign == "-"  ? Instruction::Sub
                : sign == "*"  ? Instruction::Mul
                : sign == "|"  ? Instruction::Or
                : sign == "<<" ? Instruction::Shl
                               : Instruction::AShr;
  return CreateBinOp(opcode, left, read(expression.parts[1], as));
}

Value *Operation::read(const Operand &source, Scalar as) {
  switch (source.kind) {
  case Operand::Integer:
    if (as.kind == Scalar::Predicate)
      return getInt1(source.number);
    if (as.isReal())
      return read({.kind = Operand::Real, .number = std::bit_cast<uint64_t>(double(source.number))}, as);
    [[fallthrough]];
  case Operand::RealBits: return resize(getInt64(source.number), as.width());
  case Operand::Real:
    require(as.bits >= 32);
    return toBits(*this,
                  ConstantFP::get(as.bits == 32 ? getFloatTy() : getDoubleTy(), std::bit_cast<double>(source.number)));
  case Operand::Expression: return evaluate(source, as);
  case Operand::Vector: {
    require(isPowerOf2_64(source.parts.size()) && source.parts.size() * 8 <= as.width());
    SmallVector<Value *> lanes;
    for (const Operand &part : source.parts)
      lanes.push_back(read(part, {Scalar::Bits, unsigned(as.width() / source.parts.size())}));
    return pack(lanes);
  }
  default: break;
  }
  if (source.kind == Operand::Name && !registers.find(source.text))
    if (Value *special = specialRegister(*this, source))
      return resize(special, as.width());
  AllocaInst *slot = slotOf(source);
  Value *initial = source.kind == Operand::Argument ? registers.arguments[source.number].initial : nullptr;
  // An immediate is a signed number, whatever its type was.
  if (isa_and_present<ConstantInt>(initial))
    return resize(initial, as.width(), !initial->getType()->isIntegerTy(1));
  return resize(toBits(*this, CreateLoad(slot->getAllocatedType(), slot)), as.width());
}

uint64_t Operation::constant(unsigned index) {
  auto *value = dyn_cast<ConstantInt>(read(index, u32));
  if (!value)
    refuse("with a variable in place of a constant");
  return value->getZExtValue();
}

void Operation::write(const Operand &destination, Value *value, bool isSigned) {
  if (destination.kind == Operand::Name && destination.text == "_")
    return;
  if (destination.kind == Operand::Vector) {
    unsigned bits = value->getType()->getIntegerBitWidth() / destination.parts.size();
    require(isPowerOf2_64(destination.parts.size()) && bits >= 8);
    for (auto [index, part] : enumerate(destination.parts))
      write(part, lane(value, index, bits));
    return;
  }
  AllocaInst *slot = slotOf(destination);
  if (destination.kind == Operand::Argument)
    registers.arguments[destination.number].initial = nullptr;
  CreateStore(fromBits(*this, value, slot->getAllocatedType(), isSigned), slot);
}

void Operation::writePair(Value *first, Value *second) {
  const Operand &destination = operand(0);
  if (destination.kind != Operand::Expression || destination.text != "|")
    return write(first);
  write(destination.parts[0], first);
  write(destination.parts[1], second);
}

void Operation::map(unsigned count, function_ref<Value *(Values)> function) {
  SmallVector<Value *> sources, results;
  for (unsigned i = 1; i <= count; ++i)
    sources.push_back(read(i));
  for (unsigned index = 0; index < type().lanes; ++index) {
    SmallVector<Value *> parts;
    for (Value *source : sources)
      parts.push_back(lane(source, index, type().bits));
    results.push_back(function(parts));
  }
  write(pack(results));
}

Value *Operation::pointer(const Operand &address, StringRef space) {
  if (address.kind == Operand::Address) {
    require(address.parts.size() == 1);
    return pointer(address.parts[0], space);
  }
  if (address.kind == Operand::Expression && address.text == "+")
    return CreatePtrAdd(pointer(address.parts[0], space), read(address.parts[1], u64));
  if (space.starts_with("shared")) {
    // PTX's shared addresses are 32 bits. The others are those of any shared variable nearby.
    Module &module = *GetInsertBlock()->getModule();
    const char *anchorName = "__chip_shared_anchor";
    Type *empty = ArrayType::get(getInt8Ty(), 0);
    Constant *anchor = module.getOrInsertGlobal(anchorName, empty, [&] {
      return new GlobalVariable(module, empty, false, GlobalValue::ExternalLinkage, nullptr, anchorName, nullptr,
                                GlobalValue::NotThreadLocal, SharedSpace);
    });
    Value *base = CreatePtrToInt(anchor, getInt64Ty());
    Value *distance = resize(CreateSub(read(address, u32), resize(base, 32)), 64, true);
    return CreateAddrSpaceCast(CreateIntToPtr(CreateAdd(base, distance), anchor->getType()), getPtrTy());
  }
  if (address.kind == Operand::Argument)
    if (AllocaInst *slot = slotOf(address); slot->getAllocatedType() == getPtrTy())
      return CreateLoad(getPtrTy(), slot);
  return CreateIntToPtr(read(address, u64), getPtrTy());
}

Value *Operation::lane(Value *packed, unsigned index, unsigned bits) {
  return resize(index ? CreateLShr(packed, index * bits) : packed, bits);
}

Value *Operation::pack(Values lanes) {
  unsigned bits = lanes[0]->getType()->getIntegerBitWidth(), width = bits * lanes.size();
  Value *packed = resize(lanes[0], width);
  for (unsigned i = 1; i < lanes.size(); ++i)
    packed = CreateOr(packed, CreateShl(resize(lanes[i], width), i * bits));
  return packed;
}

Value *Operation::resize(Value *value, unsigned bits, bool isSigned) {
  return CreateIntCast(value, getIntNTy(bits), isSigned);
}

Value *Operation::clamp(Value *value, Scalar from, Scalar to) {
  if (from.isSigned() && (!to.isSigned() || to.bits < from.bits))
    value = CreateBinaryIntrinsic(Intrinsic::smax, value, number(value, to.isSigned() ? minIntN(to.bits) : 0));
  if (to.bits - to.isSigned() < from.bits - from.isSigned())
    value = CreateBinaryIntrinsic(from.isSigned() ? Intrinsic::smin : Intrinsic::umin, value,
                                  number(value, maxUIntN(to.bits - to.isSigned())));
  return resize(value, to.bits, from.isSigned());
}

Value *Operation::call(const Twine &function, Type *result, Values arguments) {
  CallInst *made = createCall(*this, function.str(), result, arguments);
  made->setDoesNotThrow();
  return made;
}

Value *Operation::callTogether(StringRef builtin, Type *result, Values arguments) {
  auto *made = cast<CallInst>(call(builtin, result, arguments));
  made->setConvergent();
  cast<Function>(made->getCalledOperand())->setConvergent();
  return made;
}

Value *Operation::callPure(const Twine &builtin, Type *result, Values arguments) {
  auto *made = cast<CallInst>(call(builtin, result, arguments));
  auto *function = cast<Function>(made->getCalledOperand());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  return made;
}

} // namespace chip::ptx
