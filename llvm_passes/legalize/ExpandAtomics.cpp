#include "chip/builtins.h"
#include "emit/Emit.h"
#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "legalize/Legalize.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"
#include "support/SpaceAnalysis.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace chip {
namespace {

constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;

/// Makes the new value from the old one.
using Update = function_ref<Value *(Value *)>;

class Expander : IRBuilder<> {
public:
  Expander(Instruction &atomic, const Target &target)
      : IRBuilder(&atomic), atomic(atomic), target(target), pointer(atomic.getOperand(isa<StoreInst>(atomic))),
        type(isa<LoadInst>(atomic) ? atomic.getType() : atomic.getOperand(!isa<StoreInst>(atomic))->getType()),
        bits(getIntNTy(atomic.getDataLayout().getTypeStoreSizeInBits(type))) {}

  /// Returns what replaces the atomic, or null to keep it.
  Value *expand(bool isPrivate) {
    this->isPrivate = isPrivate;
    bool direct = !isPrivate && hasWidth();
    if (auto *update = dyn_cast<AtomicRMWInst>(&atomic)) {
      if (direct && hasOperation(update->getOperation()))
        return nullptr;
      Value *operand = update->getValOperand();
      if (direct && update->getOperation() == AtomicRMWInst::Xchg)
        return fromBits(CreateAtomicRMW(AtomicRMWInst::Xchg, pointer, toBits(operand), {}, relaxed));
      return fromBits(modify([&](Value *old) {
        return toBits(buildAtomicRMWValue(update->getOperation(), *this, fromBits(old), operand));
      }));
    }
    if (direct && type == bits)
      return nullptr;
    if (isa<AtomicCmpXchgInst>(atomic)) {
      Value *expected = toBits(atomic.getOperand(1)), *wanted = toBits(atomic.getOperand(2));
      Value *old = direct
                       ? swap(pointer, expected, wanted)
                       : modify([&](Value *seen) { return CreateSelect(CreateICmpEQ(seen, expected), wanted, seen); });
      Value *pair = CreateInsertValue(PoisonValue::get(atomic.getType()), fromBits(old), 0);
      return CreateInsertValue(pair, CreateICmpEQ(old, expected), 1);
    }
    if (isa<LoadInst>(atomic))
      return fromBits(direct ? load(bits, pointer) : CreateLoad(bits, pointer, !isPrivate));
    StoreInst *store = CreateStore(toBits(atomic.getOperand(0)), pointer, !direct && !isPrivate);
    if (direct)
      store->setAtomic(relaxed);
    return store;
  }

private:
  bool hasWidth() const { return bits->isIntegerTy(32) || (bits->isIntegerTy(64) && target.capabilities.int64Atomics); }

  bool hasOperation(AtomicRMWInst::BinOp operation) const {
    const Capabilities &device = target.capabilities;
    if (operation == AtomicRMWInst::FAdd)
      return device.floatAtomics && hasExtension(device, floatAtomicsExtension) &&
             (type->isFloatTy() || (type->isDoubleTy() && device.fp64));
    return type == bits && operation <= AtomicRMWInst::UMin && operation != AtomicRMWInst::Nand;
  }

  Value *toBits(Value *value) { return CreateBitOrPointerCast(value, bits); }
  Value *fromBits(Value *value) { return CreateBitOrPointerCast(value, type); }

  Value *load(Type *word, Value *address) {
    LoadInst *value = CreateLoad(word, address);
    value->setAtomic(relaxed);
    return value;
  }

  Value *swap(Value *address, Value *expected, Value *wanted) {
    return CreateExtractValue(CreateAtomicCmpXchg(address, expected, wanted, {}, relaxed, relaxed), 0);
  }

  /// Continues in a new block between the atomic and what came before it.
  BasicBlock *beginLoop() {
    BasicBlock *before = atomic.getParent(), *loop = before->splitBasicBlock(&atomic);
    loop->splitBasicBlock(&atomic);
    loop->getTerminator()->eraseFromParent();
    SetInsertPoint(loop);
    return loop;
  }

  void repeatUnless(Value *done, BasicBlock *loop) {
    CreateCondBr(done, atomic.getParent(), loop);
    SetInsertPoint(&atomic);
  }

  Value *swapUntilUnchanged(Type *word, Value *address, Update update) {
    BasicBlock *before = GetInsertBlock();
    Value *first = load(word, address);
    BasicBlock *loop = beginLoop();
    PHINode *old = CreatePHI(word, 2);
    Value *seen = swap(address, old, update(old));
    old->addIncoming(first, before);
    old->addIncoming(seen, loop);
    repeatUnless(CreateICmpEQ(seen, old), loop);
    return seen;
  }

  Value *modifyInWord(Update update) {
    Value *place = CreateAnd(CreatePtrToInt(pointer, getInt64Ty()), 3);
    Value *shift = CreateTrunc(CreateShl(place, 3), getInt32Ty());
    Value *others = CreateNot(CreateShl(getInt32(bits->getBitMask()), shift));
    auto part = [&](Value *word) { return CreateTrunc(CreateLShr(word, shift), bits); };
    return part(swapUntilUnchanged(getInt32Ty(), CreatePtrAdd(pointer, CreateNeg(place)), [&](Value *word) {
      return CreateOr(CreateAnd(word, others), CreateShl(CreateZExt(update(part(word)), getInt32Ty()), shift));
    }));
  }

  Value *lockFor(Value *address) {
    Value *services = CreateLoad(getPtrTy(), launchField(*this, target, offsetof(abi::LaunchInfo, services)));
    Value *locks = CreateLoad(getPtrTy(GlobalSpace), CreatePtrAdd(services, getInt64(offsetof(abi::Services, locks))));
    return CreateGEP(getInt32Ty(), locks,
                     CreateURem(CreateLShr(CreatePtrToInt(address, getInt64Ty()), 3), getInt64(abi::lockCount)));
  }

  /// The lock is released inside the loop, because work-items that run in step leave a loop together.
  Value *modifyUnderLock(Update update) {
    Value *lock = lockFor(pointer);
    BasicBlock *loop = beginLoop(), *held = BasicBlock::Create(getContext(), "", loop->getParent()),
               *latch = BasicBlock::Create(getContext(), "", loop->getParent());
    CreateCondBr(CreateIsNull(swap(lock, getInt32(0), getInt32(1))), held, latch);
    SetInsertPoint(held);
    createFence(*this, __CHIP_SCOPE_DEVICE);
    Value *old = CreateLoad(bits, pointer, true);
    CreateStore(update(old), pointer, true);
    createFence(*this, __CHIP_SCOPE_DEVICE);
    // Always 1, but a driver that knew so could move this block out of the loop.
    Value *released = CreateAtomicRMW(AtomicRMWInst::Xchg, lock, getInt32(0), {}, relaxed);
    CreateBr(latch);
    SetInsertPoint(latch);
    auto ifHeld = [&](Value *value) {
      PHINode *merged = CreatePHI(value->getType(), 2);
      merged->addIncoming(value, held);
      merged->addIncoming(Constant::getNullValue(value->getType()), loop);
      return merged;
    };
    old = ifHeld(old);
    repeatUnless(CreateIsNotNull(ifHeld(released)), loop);
    return old;
  }

  /// Returns the old bits.
  Value *modify(Update update) {
    if (isPrivate) {
      Value *old = CreateLoad(bits, pointer);
      CreateStore(update(old), pointer);
      return old;
    }
    if (hasWidth())
      return swapUntilUnchanged(bits, pointer, update);
    return bits->getBitWidth() < 32 ? modifyInWord(update) : modifyUnderLock(update);
  }

  Instruction &atomic;
  const Target &target;
  Value *pointer;
  Type *type;
  IntegerType *bits;
  bool isPrivate = false;
};

} // namespace

void expandAtomics(Module &module, Target &target) {
  SpaceAnalysis analysis(module);
  DenseSet<Instruction *> onPrivate;
  for (Instruction *atomic : instructionsOf(module))
    if (atomic->isAtomic() && analysis.spacesOf(atomic->getOperand(isa<StoreInst>(atomic))) == InPrivate)
      onPrivate.insert(atomic);
  rewrite<Instruction>(module, [&](IRBuilder<> &, Instruction &atomic) {
    return atomic.isAtomic() ? Expander(atomic, target).expand(onPrivate.contains(&atomic)) : nullptr;
  });
}

} // namespace chip
