// Makes Clang's host code behave as nvcc's and GCC's does.
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include <cmath>

using namespace llvm;

namespace {

/// Clang registers a source's kernels after that source's static constructors have run, and so unregisters them before
/// its static destructors. nvcc's programs may use kernels in both.
struct RegisterEarly : PassInfoMixin<RegisterEarly> {
  /// The first that programs may use.
  static constexpr unsigned priority = 101;

  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    Function *registration = module.getFunction("__hip_module_ctor");
    auto *entry =
        registration && registration->hasOneUse() ? dyn_cast<ConstantStruct>(registration->user_back()) : nullptr;
    if (!entry)
      return PreservedAnalyses::all();
    entry->replaceAllUsesWith(
        ConstantStruct::get(entry->getType(), {ConstantInt::get(entry->getOperand(0)->getType(), priority),
                                               registration, entry->getOperand(2)}));
    return PreservedAnalyses::none();
  }
};

/// libstdc++ takes two logarithms of long double constants for each random real number. GCC folds them, and LLVM not.
struct FoldLogarithms : PassInfoMixin<FoldLogarithms> {
  static Constant *fold(const CallBase &call, const TargetLibraryInfo &library) {
    LibFunc callee;
    if (!call.getType()->isX86_FP80Ty() || call.isStrictFP() ||
        !(call.getIntrinsicID() == Intrinsic::log || (library.getLibFunc(call, callee) && callee == LibFunc_logl)))
      return nullptr;
    const auto *argument = dyn_cast<ConstantFP>(call.getArgOperand(0));
    if (!argument || argument->isNegative() || !argument->getValueAPF().isNormal())
      return nullptr;
    long double value;
    std::memcpy(&value, argument->getValueAPF().bitcastToAPInt().getRawData(), sizeof value);
    value = std::log(value);
    uint64_t words[2] = {};
    std::memcpy(words, &value, 10);
    return ConstantFP::get(call.getType(), APFloat(APFloat::x87DoubleExtended(), APInt(80, words)));
  }

  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const TargetLibraryInfo &library = analyses.getResult<TargetLibraryAnalysis>(function);
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (Constant *result = fold(*call, library)) {
          call->replaceAllUsesWith(result);
          call->eraseFromParent();
          changed = true;
        }
    return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

void addPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(RegisterEarly()); });
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(FoldLogarithms()); });
}

} // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "chip-host-passes", "1", addPasses};
}
