#include "block/Passes.h"

#include "image/DeviceAbi.h"
#include "simt/Kernel.h"
#include "simt/SyncPoints.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {
namespace {

/// A warp's variables live on the stack of a driver's worker thread.
constexpr uint64_t maxWarpVariableBytes = 1 << 20;

bool fitsLane(const Type *type) {
  if (type->isIntegerTy())
    return type->getIntegerBitWidth() <= 64;
  return type->isVoidTy() || type->isLabelTy() || type->isFloatingPointTy() ||
         (type->isPointerTy() && type->getPointerAddressSpace() != SharedSpace);
}

const Type *findOddType(const Instruction &instruction) {
  bool givesFields = isa<CallInst, AtomicCmpXchgInst>(instruction) && instruction.getType()->isAggregateType();
  if (!givesFields && !fitsLane(instruction.getType()))
    return instruction.getType();
  for (const Value *operand : instruction.operands())
    if (!isa<ExtractValueInst>(instruction) && !fitsLane(operand->getType()))
      return operand->getType();
  return nullptr;
}

} // namespace

std::optional<std::string> findObstacle(Function &kernel, const Target &target) {
  if (!target.capabilities.maskedIntrinsics)
    return "the driver takes no masked vector accesses";
  if (maxThreads(target) == 1)
    return "a block has one thread";
  uint64_t variableBytes = 0;
  for (Instruction &instruction : instructions(kernel)) {
    if (const Type *type = findOddType(instruction)) {
      std::string text = "it has values of type ";
      raw_string_ostream(text) << *type;
      return text;
    }
    // The scheduler can tell when such a loop will never end.
    if (auto *patience =
            syncKindOf(instruction) == SyncKind::Yield ? dyn_cast<SelectInst>(instruction.getOperand(0)) : nullptr;
        patience && PatternMatch::match(patience->getTrueValue(), PatternMatch::m_SpecificInt(abi::Stuck)))
      return "it polls shared memory";
    if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      if (!isa<ConstantInt>(variable->getArraySize()))
        return "it has a local array of variable size";
      variableBytes += *variable->getAllocationSize(kernel.getDataLayout());
    }
  }
  if (variableBytes * abi::warpSize > maxWarpVariableBytes)
    return "a thread has " + std::to_string(variableBytes) + " bytes of local variables";
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  if (any_of(loops, [](const Loop *loop) { return loop->hasNoExitBlocks(); }))
    return "it has a loop that never ends";
  return std::nullopt;
}

} // namespace chip
