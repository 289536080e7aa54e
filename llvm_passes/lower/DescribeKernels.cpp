#include "image/DeviceAbi.h"
#include "image/LaunchQueue.h"
#include "lower/Passes.h"
#include "support/Builtins.h"
#include "support/Constants.h"
#include "support/Target.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace chip {
namespace {

std::string placeOf(const Instruction &instruction) {
  const DILocation *location = instruction.getDebugLoc();
  return location ? location->getFilename().str() + ":" + std::to_string(location->getLine())
                  : instruction.getModule()->getSourceFileName();
}

/// Empty for a call that can run.
std::string missingFeature(const CallInst &call) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return "the inline assembly '" + StringRef(assembly->getAsmString()).trim().take_front(80).str() + "'";
  const Function &callee = *call.getCalledFunction();
  if (StringRef feature; callee.getName() == "__chip_unsupported")
    return getConstantStringInfo(call.getArgOperand(0), feature) ? feature.str() : "a feature";
  if (callee.isTargetIntrinsic())
    return "the builtin " + callee.getName().str();
  if (callee.isVarArg())
    return "the variadic function " + demangle(callee.getName());
  return isKernel(callee) ? "a launch from device code" : "";
}

void requireDefinition(const GlobalValue &value, const Instruction &user) {
  if (value.isDeclaration() && !value.getName().starts_with("llvm.") && !value.getName().starts_with("__chip_"))
    throw std::runtime_error(placeOf(user) + ": undefined reference to '" + demangle(value.getName()) +
                             "' in device code; if another file defines it, compile with -rdc=true or -fgpu-rdc");
}

void refuse(KernelInfo &kernel, const std::string &feature, const std::string &place, Lowering &lowering) {
  kernel.unsupported = feature + " at " + place + " is not supported";
  lowering.warnings.push_back(place + ": warning: " + feature + " is not supported; launches of kernel '" +
                              demangle(kernel.name) + "' will fail");
}

void describeParameters(const Function &function, KernelInfo &kernel, Lowering &lowering) {
  kernel.parameters = layOutParameters(function);
  uint32_t end = endOf(kernel.parameters);
  if (end <= abi::maxParameterBytes) {
    kernel.parameterBytes = end;
    return;
  }
  kernel.parameters.clear();
  refuse(kernel,
         "passing " + std::to_string(end) + " bytes of arguments (the limit is " +
             std::to_string(abi::maxParameterBytes) + ")",
         placeOf(function.back().back()), lowering);
}

/// All the functions and variables that a kernel reaches.
SetVector<GlobalValue *> explore(Function &entry, KernelInfo &kernel, Lowering &lowering) {
  SetVector<GlobalValue *> reached;
  reached.insert(&entry);
  for (size_t next = 0; next < reached.size(); ++next) {
    auto *function = dyn_cast<Function>(reached[next]);
    if (!function)
      continue;
    for (Instruction &instruction : instructions(*function)) {
      for (Value *operand : instruction.operands())
        if (auto *global = dyn_cast<GlobalValue>(operand); global && reached.insert(global))
          requireDefinition(*global, instruction);
      auto *call = dyn_cast<CallInst>(&instruction);
      if (std::string feature = call ? missingFeature(*call) : ""; !feature.empty()) {
        refuse(kernel, feature, placeOf(instruction), lowering);
        return {};
      }
    }
  }
  return reached;
}

SmallPtrSet<const GlobalValue *, 4> recursiveFunctions(Module &module) {
  SmallPtrSet<const GlobalValue *, 4> found;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (CallGraphNode *node : *component)
        found.insert(node->getFunction());
  return found;
}

} // namespace

std::vector<Parameter> layOutParameters(const Function &kernel) {
  const DataLayout &layout = kernel.getDataLayout();
  std::vector<Parameter> parameters;
  // Sizes stop growing far past the limit, so that they never wrap.
  auto bounded = [](uint64_t bytes) { return static_cast<uint32_t>(std::min<uint64_t>(bytes, 1 << 30)); };
  for (const Argument &argument : kernel.args()) {
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    Align alignment = argument.hasByValAttr() ? argument.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
    parameters.push_back({bounded(alignTo(endOf(parameters), alignment)), bounded(layout.getTypeAllocSize(type))});
  }
  return parameters;
}

void describeKernels(Module &module, Lowering &lowering) {
  expandConstantExpressions(module);
  auto recursive = recursiveFunctions(module);
  for (KernelInfo &kernel : lowering.manifest.kernels) {
    Function &function = *module.getFunction(kernel.name);
    describeParameters(function, kernel, lowering);
    uint64_t sharedBytes = 0;
    for (GlobalValue *value : explore(function, kernel, lowering)) {
      StringRef name = value->getName();
      // Recursion can overflow the stack, which is reported as a trap is.
      kernel.writesRecords |=
          is_contained({"__chip_printf", "__chip_assert_fail", "__chip_trap"}, name) || recursive.contains(value);
      kernel.usesHeap |= name == "__chip_malloc" || name == "__chip_free" || name == abi::launchQueueVariable;
      if (name == abi::launchQueueVariable)
        lowering.manifest.variables.push_back({kernel.name + abi::launcherSuffix});
      if (auto *variable = dyn_cast<GlobalVariable>(value);
          variable && variable->getAddressSpace() == SharedSpace && variable->hasInitializer())
        sharedBytes = alignTo(sharedBytes, variable->getAlign().valueOrOne()) +
                      module.getDataLayout().getTypeAllocSize(variable->getValueType());
    }
    kernel.staticSharedBytes = std::min<uint64_t>(sharedBytes, UINT32_MAX);
    if (!kernel.unsupported.empty())
      function.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace chip
