#include "lower/Passes.h"
#include "nvptx/NativeFunctions.h"
#include "ptx/InlinePtx.h"
#include "support/Library.h"
#include "support/Optimize.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <stdexcept>

using namespace llvm;

namespace chip {
namespace {

/// Simplifies and inlines; partial unrolling and vectorising wait until the device is known. A GPU's cost model
/// inlines generously, and does not copy code in ways that would make threads diverge for longer.
void simplify(Module &module) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  std::string problem;
  const llvm::Target *target = TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (!target)
    throw std::runtime_error(problem);
  std::unique_ptr<TargetMachine> machine(
      target->createTargetMachine(module.getTargetTriple(), "sm_80", "+ptx70", {}, std::nullopt));
  runPipeline(module, "thinlto-pre-link<O3>,globaldce", machine.get());
}

} // namespace

void lowerModule(Module &module, Lowering &lowering) {
  exposeEntryPoints(module, lowering);
  queueLaunches(module, lowering);
  clampShifts(module);
  runPipeline(module, "globaldce,always-inline,function(sroa)");
  lowerInlinePtx(module);
  lowerWideDivision(module);
  linkLibrary(module, lowering.libraryFolder + "/device.bc");
  keepNativeFunctions(module);
  flattenVariables(module);
  lowerRuntimeCalls(module);
  saturateConversions(module);
  hideRestrict(module);
  simplify(module);
  if (dispatchIndirectCalls(module))
    simplify(module);
  lowerMathCalls(module);
  fuseMultiplyAdds(module);
  restoreRestrict(module);
  attributeLinesToCallers(module, lowering);
  describeKernels(module, lowering);
  runPipeline(module, "globaldce");
  layOutSegment(module, lowering);
  if (!module.getModuleFlag(keepSourceLinesFlag))
    StripDebugInfo(module);
}

} // namespace chip
