// Neighbouring 32-bit indices are not neighbours in 64 bits if they wrap in between. Here that is ruled out where it
// can be; what is left is checked at run time.
#include "block/Address.h"
#include "block/Passes.h"
#include "block/Shapes.h"
#include "simt/SharedMemory.h"
#include "support/Optimize.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {
namespace {

/// No offset into shared or local memory is larger.
constexpr int64_t smallOffset = 1 << 24;

/// Takes a small constant term out of a sum.
int64_t takeConstant(Value *&index) {
  using namespace PatternMatch;
  Value *rest = nullptr;
  const APInt *constant = nullptr;
  constexpr unsigned smallBits = 12;
  if (!match(index, m_Add(m_Value(rest), m_APInt(constant))) || !constant->isSignedIntN(smallBits))
    return 0;
  index = rest;
  return constant->getSExtValue();
}

/// `index` is an index of a step towards the access's address that does not leave its object.
bool staysInside(Value *index, Instruction &access) {
  for (auto *step = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access)); step;
       step = dyn_cast<GetElementPtrInst>(step->getPointerOperand()))
    if (is_contained(step->indices(), index))
      return step->isInBounds();
  return false;
}

/// The part of the address that is not constant, modulo 2^32. Small constants move from the indices to the address.
Value *narrowOffset(IRBuilder<> &builder, Address &address) {
  Value *sum = nullptr;
  for (auto [index, scale] : address.scales) {
    auto *extension = isa<SExtInst, ZExtInst>(index) ? cast<CastInst>(index) : nullptr;
    Value *narrow =
        builder.CreateIntCast(extension ? extension->getOperand(0) : index, builder.getInt32Ty(), isa<SExtInst>(index));
    address.offset += takeConstant(narrow) * static_cast<int64_t>(scale);
    if (scale != 1)
      narrow = builder.CreateMul(narrow, builder.getInt32(scale));
    sum = sum ? builder.CreateAdd(sum, narrow) : narrow;
  }
  return sum ? sum : builder.getInt32(0);
}

Value *extendSmall(IRBuilder<> &builder, Value *narrow) {
  Value *wide = builder.CreateSExt(narrow, builder.getInt64Ty());
  if (auto *extension = dyn_cast<Instruction>(wide))
    extension->setMetadata(gang::small, MDNode::get(builder.getContext(), {}));
  return wide;
}

void pointAt(Instruction &access, Value *root, Value *narrow, int64_t offset) {
  IRBuilder<> builder(&access);
  access.setOperand(
      isa<StoreInst>(access),
      builder.CreatePtrAdd(builder.CreatePtrAdd(root, extendSmall(builder, narrow)), builder.getInt64(offset)));
}

/// An index that stays inside a small allocation is small itself.
void boundIndices(Instruction &access, const Shapes &shapes) {
  auto mayWrap = [&](const auto &term) {
    return isa<SExtInst, ZExtInst>(term.first) && cast<CastInst>(term.first)->getSrcTy()->isIntegerTy(32) &&
           shapes.of(cast<CastInst>(term.first)->getOperand(0)).isSloped() && staysInside(term.first, access);
  };
  Address address(getLoadStorePointerOperand(&access), access.getDataLayout());
  if (none_of(address.scales, mayWrap))
    return;
  IRBuilder<> builder(&access);
  Value *pointer = address.root;
  for (const auto &term : address.scales) {
    auto [index, scale] = term;
    if (mayWrap(term)) {
      index = cast<CastInst>(index)->getOperand(0);
      address.offset += takeConstant(index) * static_cast<int64_t>(scale);
      index = extendSmall(builder, index);
    }
    pointer = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), scale), pointer, index);
  }
  access.setOperand(isa<StoreInst>(access), builder.CreatePtrAdd(pointer, builder.getInt64(address.offset)));
}

uint64_t sizeOf(Instruction &access) { return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access)); }

/// The variable's loads and stores, if they are aligned and nothing else can reach it.
std::optional<SmallVector<Instruction *>> findAccesses(AllocaInst &variable) {
  SmallVector<Instruction *> accesses;
  SetVector<Value *> pointers;
  pointers.insert(&variable);
  for (size_t index = 0; index < pointers.size(); index++) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointers[index], objects, nullptr, 0);
    if (objects.size() != 1)
      return std::nullopt;
    for (Use &use : pointers[index]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        pointers.insert(user);
      else if (isa<LoadInst, StoreInst>(user) && use.getOperandNo() == isa<StoreInst>(user) &&
               isPowerOf2_64(sizeOf(*user)) && getLoadStoreAlignment(user) >= sizeOf(*user))
        accesses.push_back(user);
      else if (!isa<ICmpInst>(user))
        return std::nullopt;
    }
  }
  return accesses;
}

/// The lanes' copies of each `unit` bytes lie side by side, so that one index in all lanes is one vector.
void interleave(Instruction &access, AllocaInst &memory, Value *lane, unsigned unit, Gang gang) {
  IRBuilder<> builder(&access);
  Address address(getLoadStorePointerOperand(&access), access.getDataLayout());
  Value *offset = narrowOffset(builder, address);
  offset = builder.CreateAdd(offset, builder.getInt32(address.offset));
  if (address.root != &memory)
    offset =
        builder.CreateAdd(offset, builder.CreateTrunc(builder.CreatePtrDiff(builder.getInt8Ty(), address.root, &memory),
                                                      builder.getInt32Ty()));
  Value *within = builder.CreateMul(lane, builder.getInt32(unit));
  if (sizeOf(access) < unit) {
    within = builder.CreateAdd(within, builder.CreateAnd(offset, unit - 1));
    offset = builder.CreateAnd(offset, -unit);
  }
  pointAt(access, &memory, builder.CreateAdd(builder.CreateMul(offset, builder.getInt32(gang.width)), within), 0);
  if (auto *load = dyn_cast<LoadInst>(&access))
    load->setAlignment(Align(sizeOf(access)));
  else
    cast<StoreInst>(access).setAlignment(Align(sizeOf(access)));
}

/// Computes in 64 bits what cannot overflow in 32.
class Extender {
public:
  Extender(const Shapes &shapes, bool isSigned) : shapes(shapes), isSigned(isSigned) {}

  Value *extend(Value *value) {
    if (Value *known = extended.lookup(value))
      return known;
    IRBuilder<> builder(value->getContext());
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction)
      builder.SetInsertPoint(*instruction->getInsertionPointAfterDef());
    auto *phi = dyn_cast<PHINode>(value);
    if (phi && shapes.of(phi).isSloped() &&
        any_of(phi->incoming_values(), [&](Value *next) { return isExact(next); })) {
      PHINode *wide = PHINode::Create(builder.getInt64Ty(), 2, "", phi->getIterator());
      extended[phi] = wide;
      for (Use &incoming : phi->incoming_values())
        wide->addIncoming(extend(incoming), phi->getIncomingBlock(incoming));
      return wide;
    }
    if (!isExact(value) || !shapes.of(value).isSloped())
      return extended[value] = builder.CreateIntCast(value, builder.getInt64Ty(), isSigned);
    Value *left = extend(instruction->getOperand(0)), *right = extend(instruction->getOperand(1));
    if (Value *known = extended.lookup(value))
      return known;
    return extended[value] = builder.CreateBinOp(cast<BinaryOperator>(value)->getOpcode(), left, right);
  }

private:
  bool isExact(const Value *value) const {
    const auto *operation = dyn_cast<BinaryOperator>(value);
    return operation && isa<OverflowingBinaryOperator>(operation) &&
           (isSigned ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap());
  }

  const Shapes &shapes;
  bool isSigned;
  DenseMap<Value *, Value *> extended;
};

} // namespace

void layOutVariables(Function &kernel, Gang gang) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : instructions(kernel))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);
  for (AllocaInst *variable : variables) {
    IRBuilder<> builder(&kernel.getEntryBlock().front());
    uint64_t bytes =
        alignTo(*variable->getAllocationSize(kernel.getDataLayout()), std::max(variable->getAlign(), Align(8)));
    AllocaInst *memory = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes * gang.width));
    memory->setAlignment(std::max(variable->getAlign(), Align(64)));
    memory->setMetadata(gang::shared, MDNode::get(kernel.getContext(), {}));
    Value *lane = builder.CreateAnd(gang::createPlace(builder), gang.width - 1);
    if (std::optional<SmallVector<Instruction *>> accesses = findAccesses(*variable)) {
      variable->replaceAllUsesWith(memory);
      uint64_t unit = 1;
      for (Instruction *access : *accesses)
        unit = std::max(unit, sizeOf(*access));
      for (Instruction *access : *accesses)
        interleave(*access, *memory, lane, unit, gang);
    } else {
      Value *start = builder.CreateMul(builder.CreateZExt(lane, builder.getInt64Ty()), builder.getInt64(bytes));
      variable->replaceAllUsesWith(builder.CreatePtrAdd(memory, start));
    }
    variable->eraseFromParent();
  }
}

void simplifyIndices(Function &kernel, Gang gang, bool smallAllocations) {
  BlockTree tree(kernel);
  Shapes shapes(kernel, gang, &tree);
  Extender bySign(shapes, true), byZeros(shapes, false);
  SmallVector<Instruction *> extensions;
  for (Instruction &instruction : instructions(kernel))
    if (isa<SExtInst, ZExtInst>(instruction) && instruction.getType()->isIntegerTy(64) &&
        isa<Instruction>(instruction.getOperand(0)) && shapes.of(instruction.getOperand(0)).isSloped() &&
        !instruction.hasMetadata(gang::small))
      extensions.push_back(&instruction);

  for (Instruction &access : instructions(kernel)) {
    Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer || shapes.of(pointer).isUniform())
      continue;
    if (!isShared(pointer)) {
      if (smallAllocations && shapes.of(pointer).guessed)
        boundIndices(access, shapes);
    } else if (Address address(pointer, kernel.getDataLayout()); std::abs(address.offset) < smallOffset) {
      IRBuilder<> builder(&access);
      Value *narrow = narrowOffset(builder, address);
      pointAt(access, address.root, narrow, address.offset);
    }
  }
  for (Instruction *extension : extensions)
    extension->replaceAllUsesWith((isa<SExtInst>(extension) ? bySign : byZeros).extend(extension->getOperand(0)));
  runPipeline(*kernel.getParent(), "function(adce,early-cse)");
  normalizeLoops(kernel);
}

} // namespace chip
