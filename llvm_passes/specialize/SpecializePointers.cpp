// Only plain accesses that provably start from a pointer argument are annotated. They therefore keep their order with
// barriers, fences and atomics, and with every access through a pointer that was loaded from memory.
#include "specialize/Specialize.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"
#include "support/SpaceAnalysis.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <map>
#include <set>

using namespace llvm;

namespace chip {
namespace {

using Offsets = std::set<uint32_t>;

/// The arguments that an address may start from, and whether it may start anywhere else.
struct Origins {
  Offsets arguments;
  bool elsewhere = false;
  /// Some other origin is in global memory.
  bool unknown = false;
};

Origins originsOf(const Value *pointer, const SpaceAnalysis &analysis) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  Origins origins;
  for (const Value *object : objects) {
    const auto *load = dyn_cast<LoadInst>(object);
    if (std::optional<uint32_t> offset = load ? parameterOffset(*load) : std::nullopt) {
      origins.arguments.insert(*offset);
    } else {
      origins.elsewhere = true;
      origins.unknown |= (analysis.spacesOf(object) & InGlobal) != 0;
    }
  }
  return origins;
}

SmallVector<const Value *> writtenPointers(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return {store->getPointerOperand()};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction))
    return {instruction.getOperand(0)};
  SmallVector<const Value *> pointers;
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && !call->onlyReadsMemory())
    copy_if(call->args(), std::back_inserter(pointers), [](Value *value) { return value->getType()->isPointerTy(); });
  return pointers;
}

struct Writes {
  Offsets arguments;
  /// Global memory may change in a way that `arguments` does not show.
  bool unknown = false;
};

Writes findWrites(Module &module, const SpaceAnalysis &analysis) {
  Writes writes;
  for (Instruction *instruction : instructionsOf(module)) {
    // With these, a kernel can wait for what another kernel or the host writes.
    bool polls = (instruction->isAtomic() || instruction->isVolatile()) && !instruction->use_empty() &&
                 analysis.spacesOf(instruction->getOperand(0)) & InGlobal;
    writes.unknown |= polls || calleeName(instruction) == "__chip_fence";
    for (const Value *pointer : writtenPointers(*instruction)) {
      Origins origins = originsOf(pointer, analysis);
      writes.arguments.merge(origins.arguments);
      writes.unknown |= origins.unknown;
    }
  }
  return writes;
}

void annotateAccesses(Module &module, const SpaceAnalysis &analysis, const Offsets &distinct, const Writes &writes) {
  LLVMContext &context = module.getContext();
  MDBuilder builder(context);
  MDNode *domain = builder.createAnonymousAliasScopeDomain();
  std::map<uint32_t, MDNode *> scopes;
  for (uint32_t offset : distinct)
    scopes[offset] = builder.createAnonymousAliasScope(domain);

  for (Instruction *access : instructionsOf(module)) {
    if (!isa<LoadInst, StoreInst>(access) || access->isAtomic() || access->isVolatile())
      continue;
    Origins origins = originsOf(getLoadStorePointerOperand(access), analysis);
    if (origins.elsewhere)
      continue;
    SmallVector<Metadata *> own, others;
    bool written = writes.unknown;
    for (auto [offset, scope] : scopes) {
      bool from = origins.arguments.contains(offset);
      (from ? own : others).push_back(scope);
      written |= from && writes.arguments.contains(offset);
    }
    access->setMetadata(LLVMContext::MD_noalias, MDNode::get(context, others));
    if (own.size() != origins.arguments.size())
      continue;
    access->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(context, own));
    if (!written)
      access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
  }
}

} // namespace

void specializePointers(Module &module, Target &target) {
  LLVMContext &context = module.getContext();
  Offsets pointers;
  for (LoadInst *load : instructionsOf<LoadInst>(module))
    if (std::optional<uint32_t> offset = parameterOffset(*load); offset && load->getType()->isPointerTy()) {
      pointers.insert(*offset);
      // The runtime's own allocations, which follow the user's arguments, are always aligned.
      if (target.variant.alignedPointers || *offset >= target.kernel.parameterBytes)
        load->setMetadata(LLVMContext::MD_align,
                          MDNode::get(context, ConstantAsMetadata::get(ConstantInt::get(context, APInt(64, 16)))));
    }

  SpaceAnalysis analysis(module);
  Writes writes = findWrites(module, analysis);
  for (uint32_t offset : pointers)
    target.opportunities.pointers.push_back({offset, writes.arguments.contains(offset)});

  Offsets distinct(target.restrictedPointers.begin(), target.restrictedPointers.end());
  if (target.variant.distinctPointers || writes.arguments.empty())
    distinct = pointers;
  if (!distinct.empty())
    annotateAccesses(module, analysis, distinct, writes);
}

} // namespace chip
