#include "extract/KernelForm.h"

#include "nvptx/Ptx.h"
#include "specialize/Specialize.h"
#include "support/GpuMachine.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/IR/Operator.h>

using namespace llvm;

namespace chip {
namespace {

/// Every variant and device must compute the same bits, so the optimiser gets no freedom with floating point.
void pinArithmetic(Module &module, Target &) {
  for (Instruction *instruction : instructionsOf(module))
    if (isa<FPMathOperator>(instruction)) {
      FastMathFlags flags;
      flags.setApproxFunc(instruction->hasApproxFunc());
      instruction->copyFastMathFlags(flags);
    }
}

void simplify(Module &module, Target &target) {
  runPipeline(module, "globaldce,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa,adce)",
              &gpuMachine(target.capabilities));
}

/// LLVM's simplification pipeline alone: loops with unknown trip counts keep their shape. PTX has its own pipeline.
void optimize(Module &module, Target &target) {
  if (target.capabilities.mode != ExecutionMode::Ptx)
    runPipeline(module, "thinlto-pre-link<O3>", &gpuMachine(target.capabilities));
}

void hoistParameterLoads(Module &module, Target &) {
  Function &kernel = entryPoint(module);
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (LoadInst *load : instructionsOf<LoadInst>(module))
    if (std::optional<uint32_t> offset = parameterOffset(*load)) {
      builder.SetInsertPoint(kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Value *address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), kernel.getArg(0), *offset);
      load->setOperand(0, address);
      if (load != &*builder.GetInsertPoint())
        load->moveBefore(&*builder.GetInsertPoint());
    }
  runPipeline(module, "function(early-cse)");
}

} // namespace

void buildKernelForm(Module &module, Target &target) {
  runPasses(module, target,
            {
                CHIP_PASS(markAccesses),
                CHIP_PASS(wrapKernel),
                // Before the libraries, whose own arithmetic counts on denormals.
                CHIP_PASS(flushDenormals),
                CHIP_PASS(removeRecursion),
                CHIP_PASS(linkLibraries),
                CHIP_PASS(relaxAtomics),
                CHIP_PASS(pinArithmetic),
                CHIP_PASS(inlineFunctions),
                CHIP_PASS(checkAccesses),
                CHIP_PASS(resolveLaunchBuiltins),
                CHIP_PASS(sizeSharedMemory),
                CHIP_PASS(simplify),
                CHIP_PASS(readArgumentsInPlace),
                CHIP_PASS(widenCopies),
                CHIP_PASS(specializePointers),
                CHIP_PASS(specializeScalars),
                CHIP_PASS(guardDivisions),
                CHIP_PASS(resolveSpaceQueries),
                CHIP_PASS(optimize),
                CHIP_PASS(localizeConstants),
                CHIP_PASS(mergeBlocks),
                CHIP_PASS(hoistParameterLoads),
            });
}

} // namespace chip
