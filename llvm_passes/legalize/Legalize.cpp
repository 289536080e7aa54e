#include "legalize/Legalize.h"

#include "emit/Emit.h"
#include "extract/KernelForm.h"
#include "support/Builtins.h"
#include "support/Optimize.h"
#include "support/SpaceAnalysis.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace chip {
namespace {

void removeDeadCode(Module &module, Target &) {
  for (Function &function : module)
    if (!function.isDeclaration())
      removeUnreachableBlocks(function);
  runPipeline(module, "function(dce),globaldce");
}

} // namespace

void legalize(Module &module, Target &target) {
  runPasses(module, target,
            {
                CHIP_PASS(removeDeadCode),
                CHIP_PASS(lowerTimers),
                CHIP_PASS(expandMemoryIntrinsics),
                CHIP_PASS(relaxAtomics),
                CHIP_PASS(expandAtomics),
                CHIP_PASS(markGlobalPointers),
                CHIP_PASS(moveLargeParameters),
                CHIP_PASS(scalarizeVectors),
                CHIP_PASS(expandIntrinsics),
                CHIP_PASS(promoteHalves),
                CHIP_PASS(softenDoubles),
                CHIP_PASS(flattenObjects),
                CHIP_PASS(splitIntegers),
                CHIP_PASS(assignAddressSpaces),
                CHIP_PASS(tagGenericPointers),
                CHIP_PASS(expandOperations),
                CHIP_PASS(removeDeadCode),
                CHIP_PASS(refuseUndefinedFunctions),
            });
}

Value *callOpencl(IRBuilderBase &builder, uint32_t instruction, ArrayRef<Value *> operands) {
  std::string name;
  raw_string_ostream(name) << openclPrefix << instruction << ' ' << *operands[0]->getType();
  CallInst *call = createCall(builder, name, operands[0]->getType(), operands);
  Function *callee = call->getCalledFunction();
  callee->setDoesNotAccessMemory();
  callee->setDoesNotThrow();
  callee->setWillReturn();
  callee->setSpeculatable();
  return call;
}

void refuseUndefinedFunctions(Module &module, Target &target) {
  constexpr StringLiteral spelled[] = {openclPrefix,        "__chip_local_",    "__chip_group_", "__chip_subgroup_",
                                       "__chip_thread_idx", "__chip_block_idx", "__chip_fence",  "__chip_clock"};
  for (Function &function : module) {
    bool known = target.capabilities.mode != ExecutionMode::Ptx &&
                 any_of(spelled, [&](StringRef prefix) { return function.getName().starts_with(prefix); });
    if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() && !known)
      throw Unsupported("it calls " + demangle(function.getName()) + ", which has no definition for this device");
  }
}

} // namespace chip
