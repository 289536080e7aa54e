#include "image/DeviceAbi.h"
#include "legalize/Legalize.h"
#include "nvptx/Passes.h"
#include "support/GpuMachine.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"
#include "support/SpaceAnalysis.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace chip {
namespace {

/// How many blocks must share a multiprocessor's registers; 0 leaves that to the driver.
uint64_t blocksToFit(Function &kernel, const Target &target) {
  constexpr uint64_t registers = 65536, mostBlocks = 16, shortKernel = 200, cooperatingThreads = 1024;
  uint64_t blockThreads = target.variant.block->count();
  // The driver would save registers for blocks that a small grid does not have.
  uint64_t ampleRegisters = kernel.getInstructionCount() <= shortKernel ? 48 : 128;
  if (std::optional<uint64_t> threads = threadsPerUnit(target); threads && *threads * ampleRegisters <= registers)
    return std::min(*threads / blockThreads, mostBlocks);
  // As many as Function::residentBlocks promises.
  if (target.variant.cooperative)
    return std::min(cooperatingThreads / alignTo(blockThreads, abi::warpSize), mostBlocks);
  return target.kernel.minBlocksPerMultiprocessor;
}

/// Knowing the block's size, the driver never gives a thread more registers than the launch can have.
void annotateKernel(Module &module, Target &target) {
  TargetMachine &machine = gpuMachine(target.capabilities);
  module.setTargetTriple(machine.getTargetTriple().str());
  module.setDataLayout(machine.createDataLayout());
  Function &kernel = entryPoint(module);
  kernel.setCallingConv(CallingConv::PTX_Kernel);
  LLVMContext &context = module.getContext();
  auto annotate = [&](const Twine &key, uint32_t value) {
    module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(context, {ValueAsMetadata::get(&kernel), MDString::get(context, key.str()),
                                           ValueAsMetadata::get(ConstantInt::get(context, APInt(32, value)))}));
  };
  annotate("kernel", 1);
  if (!target.variant.block) {
    annotate("maxntidx", largestBlock(target).x);
    return;
  }
  for (unsigned axis = 0; axis < 3; axis++)
    annotate("reqntid" + Twine("xyz"[axis]), (*target.variant.block)[axis]);
  if (uint64_t blocks = blocksToFit(kernel, target))
    annotate("minctasm", blocks);
}

void inferAddressSpaces(Module &module, Target &target) {
  runPipeline(module, "function(infer-address-spaces,instcombine<no-verify-fixpoint>)",
              &gpuMachine(target.capabilities));
}

void optimizeForPtx(Module &module, Target &target) {
  runPipeline(module, "default<O3>", &gpuMachine(target.capabilities));
}

} // namespace

std::optional<uint64_t> threadsPerUnit(const Target &target) {
  const Variant &variant = target.variant;
  if (!variant.grid || !variant.block)
    return std::nullopt;
  uint64_t groups = target.shape.groups.value_or(*variant.grid).count();
  return divideCeil(groups, target.capabilities.computeUnits) * variant.block->count();
}

Bytes compileToPtx(Module &module, Target &target) {
  runPasses(module, target,
            {
                CHIP_PASS(annotateKernel),
                CHIP_PASS(markGlobalPointers),
                CHIP_PASS(lowerBuiltinsToPtx),
                CHIP_PASS(inferAddressSpaces),
                CHIP_PASS(flattenSwitches),
                CHIP_PASS(unrollOverLocalArrays),
                CHIP_PASS(unrollForSmallGrid),
                CHIP_PASS(optimizeForPtx),
                CHIP_PASS(widenCopies),
                CHIP_PASS(markGlobalPointers),
                CHIP_PASS(inferAddressSpaces),
                CHIP_PASS(flattenSwitches),
                CHIP_PASS(reverseBlocks),
                CHIP_PASS(divideByConstants),
                CHIP_PASS(hoistLoads),
                CHIP_PASS(selectPtxInstructions),
                CHIP_PASS(recomputeAfterBarriers),
                CHIP_PASS(moveLargeParameters),
                CHIP_PASS(refuseUndefinedFunctions),
            });
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager generator;
  gpuMachine(target.capabilities).addPassesToEmitFile(generator, stream, nullptr, CodeGenFileType::AssemblyFile);
  generator.run(module);
  return {text.begin(), text.end()};
}

} // namespace chip
