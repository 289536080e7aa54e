// Generic pointers become global ones. Those into private or shared memory get a tag in their top two bits, which no
// global address has unequal, and an access through one branches on it.
#include "legalize/Legalize.h"
#include "spirv/AddressSpaces.h"
#include "support/Rewrite.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <set>

using namespace llvm;

namespace chip {
namespace {

constexpr unsigned tagShift = 62;

uint64_t tagOf(unsigned space) { return space == SpirPrivate ? 1 : 2; }

/// The space on the other side of a cast to or from the generic one.
unsigned namedSpaceOf(const AddrSpaceCastInst &cast) {
  return cast.getSrcAddressSpace() == SpirGeneric ? cast.getDestAddressSpace() : cast.getSrcAddressSpace();
}

/// Leaves `access` on the branch for pointers without the tag of `space`.
void branchOnTag(Use &address, unsigned space) {
  auto &access = cast<Instruction>(*address.getUser());
  IRBuilder<> builder(&access);
  Value *tag = builder.CreateLShr(builder.CreatePtrToInt(address, builder.getInt64Ty()), tagShift);
  Instruction *tagged, *other;
  SplitBlockAndInsertIfThenElse(builder.CreateICmpEQ(tag, builder.getInt64(tagOf(space))), &access, &tagged, &other);
  Instruction *copy = access.clone();
  copy->insertBefore(tagged);
  copy->setOperand(address.getOperandNo(),
                   new AddrSpaceCastInst(address, builder.getPtrTy(space), "", copy->getIterator()));
  if (!access.use_empty()) {
    builder.SetInsertPoint(&access);
    PHINode *result = builder.CreatePHI(access.getType(), 2);
    access.replaceAllUsesWith(result);
    result->addIncoming(copy, tagged->getParent());
    result->addIncoming(&access, other->getParent());
  }
  access.moveBefore(other);
}

} // namespace

void tagGenericPointers(Module &module, Target &target) {
  std::set<unsigned> spaces;
  for (AddrSpaceCastInst *cast : instructionsOf<AddrSpaceCastInst>(module))
    if (namedSpaceOf(*cast) != SpirGlobal)
      spaces.insert(namedSpaceOf(*cast));
  // Some drivers that have generic pointers lack atomics on them.
  auto isGenericAtomic = [](Instruction *access) {
    return access->isAtomic() &&
           access->getOperand(isa<StoreInst>(access))->getType()->getPointerAddressSpace() == SpirGeneric;
  };
  if (!spaces.empty() && target.capabilities.genericAddressSpace && none_of(instructionsOf(module), isGenericAtomic))
    return;

  // A processor has one address space, whatever SPIR-V calls it.
  bool tagged = target.capabilities.mode != ExecutionMode::Block;
  for (Instruction *access : instructionsOf(module))
    for (Use &use : access->operands())
      if (tagged && isAddress(use) && use->getType() == PointerType::get(module.getContext(), SpirGeneric))
        for (unsigned space : spaces)
          if (space != SpirPrivate || !access->isAtomic())
            branchOnTag(use, space);

  rewrite<AddrSpaceCastInst>(module, [&](IRBuilder<> &builder, AddrSpaceCastInst &cast) -> Value * {
    unsigned space = namedSpaceOf(cast);
    if (space == SpirGlobal)
      return nullptr;
    Value *bits =
        builder.Insert(new PtrToIntInst(cast.getOperand(0), cast.getType()->getWithNewType(builder.getInt64Ty())));
    if (tagged && cast.getDestAddressSpace() == SpirGeneric)
      bits = builder.CreateOr(bits, tagOf(space) << tagShift);
    else if (tagged)
      bits = builder.CreateAnd(bits, (uint64_t{1} << tagShift) - 1);
    return builder.CreateIntToPtr(bits, cast.getType());
  });
  remapAddressSpaces(module, [](unsigned space) { return space == SpirGeneric ? unsigned{SpirGlobal} : space; });
}

} // namespace chip
