#include "support/SpaceAnalysis.h"

#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {
namespace {

/// An integer made from a pointer can be no address if it only yields low bits, a distance or a comparison.
bool cannotBeAddress(const Value *integer, const User *user) {
  using namespace PatternMatch;
  const APInt *mask;
  return isa<ICmpInst, TruncInst>(user) || (match(user, m_And(m_Value(), m_APInt(mask))) && mask->isIntN(16)) ||
         (match(user, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()))) && integer->getType()->isIntegerTy());
}

bool escapesThrough(const Use &use) {
  const User *user = use.getUser();
  if (isa<LoadInst, ICmpInst, IntrinsicInst>(user) || calleeName(user) == "__chip_space_of")
    return isa<IntrinsicInst>(user) && use.getOperandNo() == 0 &&
           (calleeName(user).starts_with("llvm.masked.store") || calleeName(user).starts_with("llvm.masked.scatter"));
  if (isa<StoreInst>(user))
    return use.getOperandNo() == 0;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(user))
    return use.getOperandNo() != 0;
  if (isa<PtrToIntInst>(user))
    return !all_of(user->users(), [&](const User *next) { return cannotBeAddress(user, next); });
  return true;
}

/// Constant expressions can turn a shared variable's address into an integer.
bool becomesInteger(const Constant *constant) {
  return any_of(constant->users(), [](const User *user) {
    return isa<ConstantExpr>(user) && (!user->getType()->isPtrOrPtrVectorTy() || becomesInteger(cast<Constant>(user)));
  });
}

} // namespace

SpaceAnalysis::SpaceAnalysis(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    variable.removeDeadConstantUsers();
    if (becomesInteger(&variable))
      escaped |= known(&variable);
  }
  std::vector<Instruction *> all = instructionsOf(module);
  for (bool changed = true; changed;) {
    changed = false;
    for (Instruction *instruction : all)
      changed |= visit(*instruction);
  }
}

bool SpaceAnalysis::forwardsPointers(const Value *value) {
  return value->getType()->isPtrOrPtrVectorTy() &&
         isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, PHINode, SelectInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst>(value);
}

unsigned SpaceAnalysis::known(const Value *pointer) const {
  if (isa<UndefValue>(pointer))
    return 0;
  if (unsigned space = pointer->getType()->getPointerAddressSpace(); space == GlobalSpace || space == SharedSpace)
    return space == GlobalSpace ? InGlobal : InShared;
  if (const auto *constant = dyn_cast<Constant>(pointer)) {
    unsigned spaces = 0;
    for (const Value *operand : constant->operands())
      spaces |= operand->getType()->isPtrOrPtrVectorTy() ? known(operand) : 0;
    return spaces ? spaces : constant->isNullValue() ? InGlobal : escaped;
  }
  if (isa<AllocaInst>(pointer))
    return InPrivate;
  if (const auto *argument = dyn_cast<Argument>(pointer); argument && argument->hasByValAttr())
    return InPrivate;
  if (const auto *load = dyn_cast<LoadInst>(pointer); load && parameterOffset(*load))
    return InGlobal;
  return forwardsPointers(pointer) ? forwarded.lookup(pointer) : escaped;
}

bool SpaceAnalysis::visit(Instruction &instruction) {
  bool forwards = forwardsPointers(&instruction);
  unsigned spaces = 0;
  for (const Use &use : instruction.operands())
    if (use->getType()->isPtrOrPtrVectorTy() && !isa<Function>(use) && (forwards || escapesThrough(use)))
      spaces |= known(use);
  unsigned &set = forwards ? forwarded[&instruction] : escaped;
  return (std::exchange(set, set | spaces) & spaces) != spaces;
}

unsigned SpaceAnalysis::spacesOf(const Value *pointer) const {
  unsigned spaces = known(pointer);
  return spaces ? spaces : InGlobal;
}

void markGlobalPointers(Module &module, Target &) {
  SpaceAnalysis analysis(module);
  for (Instruction *source : instructionsOf(module)) {
    Type *flat = source->getType();
    if (!isa<LoadInst, IntToPtrInst>(source) || !flat->isPtrOrPtrVectorTy() ||
        flat->getPointerAddressSpace() != FlatSpace || analysis.spacesOf(source) != InGlobal)
      continue;
    Instruction *global = source->clone();
    global->mutateType(flat->getWithNewType(PointerType::get(module.getContext(), GlobalSpace)));
    global->insertBefore(source);
    source->replaceAllUsesWith(new AddrSpaceCastInst(global, flat, "", source));
    source->eraseFromParent();
  }
}

} // namespace chip
