// The steps of lowerModule, in their order.
#pragma once

#include "lower/Lower.h"

namespace chip {

/// Kernels get their calling convention and launch bounds, and all that the host cannot name becomes internal.
void exposeEntryPoints(llvm::Module &module, Lowering &lowering);
/// A launch from device code becomes a record in the module's LaunchQueue.
void queueLaunches(llvm::Module &module, Lowering &lowering);
/// A shift by the width or more leaves nothing but the sign, as on NVIDIA's GPUs.
void clampShifts(llvm::Module &module);
/// Divisions of 128-bit integers become calls of the device library.
void lowerWideDivision(llvm::Module &module);
/// Device variables move to the flat address space, and the dynamic shared arrays become one.
void flattenVariables(llvm::Module &module);
/// printf, the heap, assert and the ways to abort become builtins.
void lowerRuntimeCalls(llvm::Module &module);
/// Conversions from floating point clamp to the integer's range, as on NVIDIA's GPUs.
void saturateConversions(llvm::Module &module);
/// Keeps the optimiser from moving accesses through __restrict__ pointers across synchronisation.
void hideRestrict(llvm::Module &module);
/// Returns whether there were any indirect calls.
bool dispatchIndirectCalls(llvm::Module &module);
void lowerMathCalls(llvm::Module &module);
void fuseMultiplyAdds(llvm::Module &module);
void restoreRestrict(llvm::Module &module);
void attributeLinesToCallers(llvm::Module &module, Lowering &lowering);
/// Lists the kernels in the manifest, and removes those that can run nowhere.
void describeKernels(llvm::Module &module, Lowering &lowering);
void layOutSegment(llvm::Module &module, Lowering &lowering);

std::vector<Parameter> layOutParameters(const llvm::Function &kernel);

inline uint32_t endOf(const std::vector<Parameter> &parameters) {
  return parameters.empty() ? 0 : parameters.back().offset + parameters.back().size;
}

inline bool isKernel(const llvm::Function &function) {
  return function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

} // namespace chip
