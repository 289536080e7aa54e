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

/// On a multiprocessor with no more, each thread can have 128 registers.
constexpr uint64_t fewThreads = 512;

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
  // Left alone, the driver saves registers for blocks that a small grid does not have.
  if (std::optional<uint64_t> threads = threadsPerUnit(target); threads && *threads <= fewThreads)
    annotate("minctasm", *threads / target.variant.block->count());
  else if (target.kernel.minBlocksPerMultiprocessor)
    annotate("minctasm", target.kernel.minBlocksPerMultiprocessor);
}

void inferAddressSpaces(Module &module, Target &target) {
  runPipeline(module, "function(infer-address-spaces,instcombine<no-verify-fixpoint>)",
              &gpuMachine(target.capabilities));
}

void optimizeForPtx(Module &module, Target &target) {
  runPipeline(module, "default<O3>", &gpuMachine(target.capabilities));
}

} // namespace

Bytes compileToPtx(Module &module, Target &target) {
  runPasses(module, target,
            {
                CHIP_PASS(annotateKernel),
                CHIP_PASS(markGlobalPointers),
                CHIP_PASS(lowerBuiltinsToPtx),
                CHIP_PASS(inferAddressSpaces),
                CHIP_PASS(flattenSwitches),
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
