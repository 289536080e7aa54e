#include "block/Passes.h"

#include "legalize/Legalize.h"
#include "simt/SyncPoints.h"
#include "support/Optimize.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace chip {
namespace {

void replace(Instruction &instruction, Value *value) {
  if (!instruction.use_empty())
    instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

void splitAccess(Instruction &access) {
  auto *vector = cast<FixedVectorType>(getLoadStoreType(&access));
  IRBuilder<> builder(&access);
  Value *loaded = PoisonValue::get(vector);
  for (uint64_t index = 0; index < vector->getNumElements(); index++) {
    uint64_t offset = index * access.getDataLayout().getTypeStoreSize(vector->getElementType());
    Value *pointer = builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
    Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    if (isa<StoreInst>(access))
      builder.CreateAlignedStore(builder.CreateExtractElement(access.getOperand(0), index), pointer, alignment,
                                 access.isVolatile());
    else
      loaded = builder.CreateInsertElement(
          loaded, builder.CreateAlignedLoad(vector->getElementType(), pointer, alignment, access.isVolatile()), index);
  }
  replace(access, loaded);
}

/// Undoes the spellings that hide sums and signed indices, and splits what LLVM's scalariser leaves.
void normalizeInstruction(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    if (intrinsic->isAssumeLikeIntrinsic() && intrinsic->use_empty())
      instruction.eraseFromParent();
  } else if (auto *sum = dyn_cast<PossiblyDisjointInst>(&instruction); sum && sum->isDisjoint()) {
    replace(*sum, builder.CreateAdd(sum->getOperand(0), sum->getOperand(1), "", true, true));
  } else if (isa<ZExtInst>(instruction) && instruction.hasNonNeg()) {
    replace(instruction, builder.CreateSExt(instruction.getOperand(0), instruction.getType()));
  } else if (auto *cast = dyn_cast<BitCastInst>(&instruction)) {
    if (cast->getSrcTy()->isVectorTy() != cast->getDestTy()->isVectorTy())
      replace(*cast, castByElement(builder, cast->getOperand(0), cast->getDestTy()));
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    if (Type *type = getLoadStoreType(&instruction); type->isVectorTy() && !type->isIntOrIntVectorTy(1))
      splitAccess(instruction);
  } else if (isa<GetElementPtrInst>(instruction)) {
    auto step = gep_type_begin(instruction);
    for (Use &index : drop_begin(instruction.operands()))
      if (!step++.isStruct() && index->getType()->isIntegerTy())
        index = builder.CreateSExtOrTrunc(index, builder.getInt64Ty());
  } else if (isa<UnreachableInst>(instruction)) {
    builder.CreateRetVoid();
    instruction.eraseFromParent();
  }
}

/// A processor has one address space, so inline PTX's casts between shared pointers and integers need no other.
Value *castInFlatSpace(IRBuilder<> &builder, CastInst &outer) {
  auto *inner = dyn_cast<CastInst>(outer.getOperand(0));
  if (!inner || inner->getType() != builder.getPtrTy(SharedSpace) ||
      inner->getSrcTy()->isPointerTy() == outer.getType()->isPointerTy())
    return nullptr;
  return builder.CreateBitOrPointerCast(inner->getOperand(0), outer.getType());
}

/// LLVM also cuts up a shared array whose indices are all constant, and accesses the pieces in their own address space.
void flattenSharedAddresses(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    IRBuilder<> builder(&instruction);
    if (isa<LoadInst, StoreInst>(instruction)) {
      Use &address = instruction.getOperandUse(isa<StoreInst>(instruction));
      if (auto *fixed = dyn_cast<Constant>(address); fixed && fixed->getType()->getPointerAddressSpace() == SharedSpace)
        address = ConstantExpr::getAddrSpaceCast(fixed, builder.getPtrTy());
    } else if (auto *cast = dyn_cast<CastInst>(&instruction)) {
      if (Value *flat = castInFlatSpace(builder, *cast))
        replace(*cast, flat);
    }
  }
}

/// A gang runs a branch's second successor first. Lanes that return should do so before the others wait for them.
void putReturnsFirst(Function &kernel) {
  df_iterator_default_set<BasicBlock *> beforeBarrier;
  for (Instruction &instruction : instructions(kernel))
    if (syncKindOf(instruction) == SyncKind::Barrier)
      for_each(inverse_depth_first_ext(instruction.getParent(), beforeBarrier), [](BasicBlock *) {});
  for (BasicBlock &block : kernel) {
    auto *branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch && branch->isConditional() && !beforeBarrier.contains(branch->getSuccessor(0)) &&
        beforeBarrier.contains(branch->getSuccessor(1))) {
      IRBuilder<> builder(branch);
      InvertBranch(branch, builder);
    }
  }
}

} // namespace

void normalizeLoops(Function &kernel) { runPipeline(*kernel.getParent(), "function(mergereturn,loop-simplify,lcssa)"); }

void normalize(Function &kernel) {
  flattenSharedAddresses(kernel);
  expandCopies(kernel);
  splitAggregates(kernel);
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    normalizeInstruction(instruction);
  runPipeline(*kernel.getParent(), "function(scalarizer,instsimplify,adce,lower-switch,fix-irreducible)");
  EliminateUnreachableBlocks(kernel);
  putReturnsFirst(kernel);
  normalizeLoops(kernel);
}

} // namespace chip
