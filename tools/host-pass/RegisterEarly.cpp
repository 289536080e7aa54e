// A Clang plugin for host code. Clang registers a source's kernels after that source's static constructors have run,
// and so unregisters them before its static destructors. nvcc's programs may use kernels in both.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

using namespace llvm;

namespace {

/// The first that programs may use.
constexpr unsigned priority = 101;

struct RegisterEarly : PassInfoMixin<RegisterEarly> {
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

} // namespace

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "chip-host-pass", "1", [](PassBuilder &builder) {
            builder.registerPipelineStartEPCallback(
                [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(RegisterEarly()); });
          }};
}
