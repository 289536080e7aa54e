#include "support/LaunchInfo.h"

#include "image/DeviceAbi.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace chip {
namespace {

Value *loadExtent(IRBuilderBase &builder, const Target &target, size_t offset, uint32_t largest) {
  LoadInst *extent = builder.CreateLoad(builder.getInt32Ty(), launchField(builder, target, offset));
  setRange(*extent, 1, largest);
  return extent;
}

} // namespace

Function &entryPoint(Module &module) { return *module.getFunction(abi::entryPoint); }

Value *launchField(IRBuilderBase &builder, const Target &target, size_t offset) {
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), builder.GetInsertBlock()->getParent()->getArg(0),
                                            abi::launchInfoOffset(target.kernel.parameterBytes) + offset);
}

Value *loadGridDim(IRBuilderBase &builder, const Target &target, unsigned axis) {
  if (target.variant.grid)
    return builder.getInt32((*target.variant.grid)[axis]);
  return loadExtent(builder, target, offsetof(abi::LaunchInfo, grid) + 4 * axis, largestGrid(target)[axis]);
}

Value *loadBlockDim(IRBuilderBase &builder, const Target &target, unsigned axis) {
  if (target.variant.block)
    return builder.getInt32((*target.variant.block)[axis]);
  return loadExtent(builder, target, offsetof(abi::LaunchInfo, block) + 4 * axis, largestBlock(target)[axis]);
}

Dim3 largestGrid(const Target &target) { return target.variant.grid.value_or(Dim3{INT32_MAX, INT32_MAX, INT32_MAX}); }

Dim3 largestBlock(const Target &target) {
  uint32_t threads = target.kernel.maxThreadsPerBlock ? target.kernel.maxThreadsPerBlock : abi::maxThreadsPerBlock;
  return target.variant.block.value_or(Dim3{threads, threads, threads});
}

std::optional<uint32_t> parameterOffset(const LoadInst &load) {
  const DataLayout &layout = load.getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(load.getPointerOperandType()), 0);
  const auto *base =
      dyn_cast<Argument>(load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!base || base->getParent()->getName() != abi::entryPoint || !base->hasByValAttr() ||
      offset.uge(layout.getTypeAllocSize(base->getParamByValType())))
    return std::nullopt;
  return offset.getZExtValue();
}

void setRange(Instruction &instruction, uint32_t least, uint32_t most) {
  instruction.setMetadata(LLVMContext::MD_range,
                          MDBuilder(instruction.getContext()).createRange(APInt(32, least), APInt(32, most) + 1));
}

} // namespace chip
