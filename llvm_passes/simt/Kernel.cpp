#include "simt/Kernel.h"

#include "image/DeviceAbi.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Library.h"
#include "support/Optimize.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace chip {

CallInst *createSync(IRBuilderBase &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  CallInst *call = createCall(builder, name, result, arguments);
  call->getCalledFunction()->setConvergent();
  call->getCalledFunction()->setDoesNotThrow();
  return call;
}

unsigned maxThreads(const Target &target) {
  return target.variant.block ? target.variant.block->count() : largestBlock(target).x;
}

std::array<Value *, 3> loadBlockSize(IRBuilder<> &builder, const Target &target) {
  return {loadBlockDim(builder, target, 0), loadBlockDim(builder, target, 1), loadBlockDim(builder, target, 2)};
}

void replaceThreadIndices(Module &module, ArrayRef<Value *> axes, Value *linear) {
  replaceCalls(module, "__chip_thread_idx",
               [&](IRBuilder<> &, CallInst &call) { return axes[constantArgument(call, 0)]; });
  replaceCalls(module, "__chip_lane_id",
               [&](IRBuilder<> &builder, CallInst &) { return builder.CreateAnd(linear, abi::warpSize - 1); });
}

void makeReducible(Function &function) {
  DominatorTree dominators(function);
  ReversePostOrderTraversal<Function *> order(&function);
  if (containsIrreducibleCFG<BasicBlock *>(order, LoopInfo(dominators)))
    runPipeline(*function.getParent(), "function(lower-switch,fix-irreducible)");
}

void inlineAndErase(ArrayRef<Function *> functions) {
  for (bool again = true; std::exchange(again, false);) {
    for (Function *function : functions) {
      for (CallInst *call : callsOf(*function->getParent(), function->getName())) {
        InlineFunctionInfo info;
        again |= !is_contained(functions, call->getFunction()) &&
                 InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false).isSuccess();
      }
    }
  }
  for (Function *function : functions)
    function->dropAllReferences();
  for (Function *function : functions)
    function->eraseFromParent();
}

void inlineLibrary(Module &module, const Target &target, const std::string &name) {
  SmallPtrSet<Function *, 8> defined;
  for (Function &function : module)
    if (!function.isDeclaration())
      defined.insert(&function);
  linkLibrary(module, target.libraryFolder + "/" + name + ".bc");

  SmallVector<Function *> library;
  for (Function &function : module)
    if (!function.isDeclaration() && !defined.contains(&function))
      library.push_back(&function);
  inlineAndErase(library);
}

} // namespace chip
