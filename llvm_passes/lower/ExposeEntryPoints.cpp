#include "lower/Passes.h"
#include "support/Target.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace chip {
namespace {

void readAnnotations(Module &module, Manifest &manifest) {
  NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations)
    return;
  StringMap<StringMap<uint32_t>> values;
  for (MDNode *annotation : annotations->operands()) {
    auto *function = mdconst::dyn_extract_or_null<Function>(annotation->getOperand(0));
    if (!function || function->empty())
      continue;
    StringRef key = cast<MDString>(annotation->getOperand(1))->getString();
    if (auto *value = mdconst::dyn_extract<ConstantInt>(annotation->getOperand(2)))
      values[function->getName()][key] = value->getZExtValue();
    if (key == "kernel")
      function->setCallingConv(CallingConv::SPIR_KERNEL);
  }
  annotations->eraseFromParent();
  for (Function &function : module)
    if (isKernel(function))
      manifest.kernels.push_back({.name = function.getName().str(),
                                  .maxThreadsPerBlock = values[function.getName()]["maxntidx"],
                                  .minBlocksPerMultiprocessor = values[function.getName()]["minctasm"]});
}

void expose(GlobalObject &object, bool visible) {
  object.setComdat(nullptr);
  if (object.isDeclaration())
    return;
  object.setVisibility(GlobalValue::DefaultVisibility);
  object.setLinkage(visible ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
}

/// Clang takes every call in device code for one that threads make together. Coordinates and math are not.
void allowMoving(Function &builtin) {
  builtin.setNotConvergent();
  builtin.addFnAttr(Attribute::NoSync);
  for (User *user : builtin.users())
    if (auto *call = dyn_cast<CallInst>(user))
      call->setNotConvergent();
}

} // namespace

void exposeEntryPoints(Module &module, Lowering &lowering) {
  readAnnotations(module, lowering.manifest);
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (variable.hasAppendingLinkage())
      variable.eraseFromParent();
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  // The host owns a managed variable's storage, and gives the device a pointer to it.
  for (GlobalVariable &variable : module.globals())
    expose(variable, variable.isExternallyInitialized() && variable.getAddressSpace() != SharedSpace &&
                         !variable.getName().ends_with(".managed"));
  for (Function &function : module) {
    expose(function, isKernel(function));
    function.removeFnAttr(Attribute::OptimizeNone);
    if (function.empty() && function.getName().starts_with("__chip_") && function.doesNotAccessMemory())
      allowMoving(function);
    for (const char *name :
         {"target-cpu", "target-features", "frame-pointer", "stack-protector-buffer-size", "uniform-work-group-size"})
      function.removeFnAttr(name);
  }
}

} // namespace chip
