#include "legalize/Legalize.h"
#include "spirv/AddressSpaces.h"
#include "support/Builtins.h"
#include "support/Constants.h"
#include "support/Rewrite.h"
#include "support/SpaceAnalysis.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace chip {
namespace {

bool isPointer(const Value *value) { return value->getType()->isPtrOrPtrVectorTy() && !isa<Function>(value); }

unsigned addressSpaceFor(unsigned spaces) {
  return spaces == InGlobal    ? SpirGlobal
         : spaces == InShared  ? SpirLocal
         : spaces == InPrivate ? SpirPrivate
                               : SpirGeneric;
}

Type *inSpace(Type *type, unsigned space) { return type->getWithNewType(PointerType::get(type->getContext(), space)); }

/// The space that a user needs of its operand.
unsigned spaceFor(const Use &use, const SpaceAnalysis &analysis) {
  const auto *user = cast<Instruction>(use.getUser());
  unsigned now = use->getType()->getPointerAddressSpace(), spaces = analysis.spacesOf(use);
  if (now != SpirGeneric)
    return now;
  if (SpaceAnalysis::forwardsPointers(user))
    return addressSpaceFor(analysis.spacesOf(user));
  if (isa<ICmpInst>(user))
    return addressSpaceFor(spaces | analysis.spacesOf(user->getOperand(!use.getOperandNo())));
  if (isAddress(use) || (isa<PtrToIntInst>(user) && spaces == InGlobal))
    return addressSpaceFor(spaces);
  return SpirGeneric;
}

void convertOperand(Use &use, unsigned space) {
  Value *value = use;
  while (auto *cast = dyn_cast<AddrSpaceCastInst>(value))
    value = cast->getPointerOperand();
  Type *type = inSpace(value->getType(), space);
  auto *phi = dyn_cast<PHINode>(use.getUser());
  Instruction *place = phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
  if (isa<ConstantData>(value) || isa<ConstantAggregate>(value))
    value = Constant::getNullValue(type);
  for (Type *step : {inSpace(type, SpirGeneric), type})
    if (value->getType() != type && value->getType() != step)
      value = new AddrSpaceCastInst(value, step, "", place->getIterator());
  if (phi)
    phi->setIncomingValueForBlock(phi->getIncomingBlock(use), value);
  else
    use = value;
}

void redeclare(IntrinsicInst &call) {
  SmallVector<Type *> parameters, overloads;
  for (Value *argument : call.args())
    parameters.push_back(argument->getType());
  auto *type = FunctionType::get(call.getType(), parameters, false);
  if (type != call.getFunctionType() && Intrinsic::getIntrinsicSignature(call.getIntrinsicID(), type, overloads))
    call.setCalledFunction(Intrinsic::getDeclaration(call.getModule(), call.getIntrinsicID(), overloads));
}

} // namespace

bool isAddress(const Use &use) {
  const User *user = use.getUser();
  StringRef callee = calleeName(user);
  if (isa<StoreInst>(user) || callee.starts_with("llvm.masked.store") || callee.starts_with("llvm.masked.scatter") ||
      callee.starts_with("llvm.masked.compressstore"))
    return use.getOperandNo() == 1;
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, IntrinsicInst>(user) && use.getOperandNo() == 0;
}

void assignAddressSpaces(Module &module, Target &target) {
  mapToSpir(module);
  expandConstantExpressions(module);
  SpaceAnalysis analysis(module);
  std::vector<std::pair<Instruction *, unsigned>> results;
  std::vector<std::pair<Use *, unsigned>> operands;
  std::vector<AddrSpaceCastInst *> casts = instructionsOf<AddrSpaceCastInst>(module);
  for (Instruction *instruction : instructionsOf(module)) {
    if (isa<AddrSpaceCastInst>(instruction))
      continue;
    if (isPointer(instruction) && instruction->getType()->getPointerAddressSpace() == SpirGeneric &&
        (SpaceAnalysis::forwardsPointers(instruction) || isa<LoadInst, IntToPtrInst>(instruction)))
      results.emplace_back(instruction, addressSpaceFor(analysis.spacesOf(instruction)));
    // A processor has one address space, and Intel's runtime no atomics on generic pointers.
    bool anyIsGlobal = target.capabilities.mode == ExecutionMode::Block && instruction->isAtomic();
    for (Use &use : instruction->operands())
      if (isPointer(use))
        operands.emplace_back(&use, anyIsGlobal && isAddress(use) ? unsigned{SpirGlobal} : spaceFor(use, analysis));
  }

  for (auto [instruction, space] : results)
    instruction->mutateType(inSpace(instruction->getType(), space));
  for (auto [use, space] : operands)
    convertOperand(*use, space);
  for (Instruction *cast : casts)
    cast->dropAllReferences();
  for (Instruction *cast : casts)
    cast->eraseFromParent();
  for (IntrinsicInst *call : instructionsOf<IntrinsicInst>(module))
    redeclare(*call);
}

} // namespace chip
