#include "ptx/Registers.h"

using namespace llvm;

namespace chip::ptx {

std::optional<Scalar> Scalar::named(StringRef name) {
  if (name == "pred")
    return pred;
  if (name == "tf32")
    return tf32;
  Scalar type{Bits, 0, name.consume_back("x2") ? 2u : 1u};
  if (name.consume_front("bf"))
    type.kind = BFloat;
  else if (size_t letter = StringRef("busf").find(name.take_front()); !name.empty() && letter != StringRef::npos)
    type.kind = Kind(letter), name = name.drop_front();
  else
    return std::nullopt;
  if (name.getAsInteger(10, type.bits) || !is_contained({8u, 16u, 32u, 64u}, type.bits))
    return std::nullopt;
  bool exists = type.bits == 16 || (type.lanes == 1 && type.kind != BFloat && (type.kind != Float || type.bits > 8));
  return exists ? std::optional(type) : std::nullopt;
}

AllocaInst *Registers::allocate(Type *type) { return new AllocaInst(type, 0, "", function.getEntryBlock().begin()); }

void Registers::close() {
  if (scopes.size() > 1)
    scopes.pop_back();
}

void Registers::declare(const Statement &declaration) {
  std::optional<Scalar> type = Scalar::named(declaration.name);
  if (!type)
    throw Problem("a PTX register of type ." + declaration.name);
  for (const Operand &name : declaration.operands)
    scopes.back()[name.number ? name.text + "<>" : name.text] = {type->width(), name.number, {}};
}

AllocaInst *Registers::find(StringRef name) {
  StringRef stem = name.rtrim("0123456789");
  for (auto &scope : reverse(scopes)) {
    uint64_t index = 0;
    auto found = scope.find(name.str());
    if (found == scope.end()) {
      found = scope.find(stem.str() + "<>");
      if (found == scope.end() || name.substr(stem.size()).getAsInteger(10, index) || index >= found->second.count)
        continue;
    }
    AllocaInst *&slot = found->second.slots[index];
    return slot ? slot : slot = allocate(IntegerType::get(function.getContext(), found->second.bits));
  }
  return nullptr;
}

AllocaInst *Registers::carry() {
  return carryFlag ? carryFlag : carryFlag = allocate(Type::getInt1Ty(function.getContext()));
}

} // namespace chip::ptx
