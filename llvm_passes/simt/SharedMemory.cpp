#include "simt/SharedMemory.h"

#include "chip/builtins.h"
#include "simt/Kernel.h"
#include "support/Builtins.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace chip {
namespace {

bool isSharedVariable(const Value *value) {
  const auto *variable = dyn_cast<GlobalVariable>(value);
  return variable && variable->getAddressSpace() == SharedSpace;
}

SmallVector<const Value *> objectsOf(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects;
}

template <class Access> void makePlain(Access &access) {
  access.setAtomic(AtomicOrdering::NotAtomic);
  access.setVolatile(false);
}

void makeSharedAccessPlain(Instruction &instruction) {
  if (auto *load = dyn_cast<LoadInst>(&instruction); load && isShared(load->getPointerOperand()))
    makePlain(*load);
  else if (auto *store = dyn_cast<StoreInst>(&instruction); store && isShared(store->getPointerOperand()))
    makePlain(*store);
  else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction); update && isShared(update->getPointerOperand()))
    lowerAtomicRMWInst(update);
  else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction); swap && isShared(swap->getPointerOperand()))
    lowerAtomicCmpXchgInst(swap);
}

/// Gives everything computed from `pointer` in the shared space a flat type.
void flattenUsers(Value &pointer, Type *flat) {
  for (User *user : SmallSetVector<User *, 8>(pointer.user_begin(), pointer.user_end())) {
    if (isa<AddrSpaceCastInst>(user)) {
      user->replaceAllUsesWith(&pointer);
      cast<Instruction>(user)->eraseFromParent();
    } else if (isa<GetElementPtrInst, PHINode, SelectInst>(user) && user->getType()->getScalarType() != flat) {
      user->mutateType(user->getType()->getWithNewType(flat));
      flattenUsers(*user, flat);
    }
  }
}

AllocaInst *moveToStack(GlobalVariable &variable, Function &kernel) {
  convertUsersOfConstantsToInstructions(&variable);
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  AllocaInst *memory = builder.CreateAlloca(variable.getValueType(), nullptr, variable.getName());
  constexpr Align cacheLine = Align::Constant<64>();
  memory->setAlignment(std::max(cacheLine, variable.getAlign().valueOrOne()));
  variable.removeDeadConstantUsers();
  for (Use &use : make_early_inc_range(variable.uses()))
    use.set(memory);
  flattenUsers(*memory, memory->getType());
  variable.eraseFromParent();
  return memory;
}

void answerSpaceQueries(Module &module, ArrayRef<AllocaInst *> variables) {
  for (CallInst *query : callsOf(module, "__chip_space_of")) {
    IRBuilder<> builder(query->getNextNode());
    SmallVector<Use *> uses(make_pointer_range(query->uses()));
    Value *space = query, *address = builder.CreatePtrToInt(query->getArgOperand(0), builder.getInt64Ty());
    for (AllocaInst *variable : variables) {
      Value *offset = builder.CreateSub(address, builder.CreatePtrToInt(variable, builder.getInt64Ty()));
      Value *size = builder.getInt64(*variable->getAllocationSize(module.getDataLayout()));
      space = builder.CreateSelect(builder.CreateICmpULT(offset, size), builder.getInt32(__CHIP_SPACE_SHARED), space);
    }
    for (Use *use : uses)
      use->set(space);
  }
}

} // namespace

bool isShared(const Value *pointer) { return all_of(objectsOf(pointer), isSharedVariable); }

uint64_t sharedBytes(const Module &module) {
  uint64_t bytes = 0;
  for (const GlobalVariable &variable : module.globals())
    if (isSharedVariable(&variable))
      bytes = alignTo(bytes, variable.getAlign().valueOrOne()) +
              module.getDataLayout().getTypeAllocSize(variable.getValueType());
  return bytes;
}

Constant *createSharedWords(Module &module, unsigned count, StringRef name) {
  Type *type = ArrayType::get(Type::getInt32Ty(module.getContext()), count);
  auto *variable = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type), name,
                                      nullptr, GlobalValue::NotThreadLocal, SharedSpace);
  variable->setAlignment(Align(16));
  return ConstantExpr::getAddrSpaceCast(variable, PointerType::get(module.getContext(), FlatSpace));
}

void makeSharedAccessesPlain(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (instruction.isAtomic() || instruction.isVolatile())
      makeSharedAccessPlain(instruction);
}

void placeSharedMemory(Module &module, Target &) {
  Function &kernel = entryPoint(module);
  makeSharedAccessesPlain(kernel);
  SmallVector<AllocaInst *> variables;
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (isSharedVariable(&variable))
      variables.push_back(moveToStack(variable, kernel));
  answerSpaceQueries(module, variables);
}

} // namespace chip
