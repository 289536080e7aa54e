#include "support/GpuMachine.h"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <map>

using namespace llvm;

namespace chip {
namespace {

struct Architecture {
  uint32_t computeCapability;
  const char *ptxVersion;
};

// Each with the oldest PTX that has what we emit, so that old drivers take it. Drivers run older PTX on newer chips.
constexpr Architecture architectures[] = {{90, "+ptx78"}, {86, "+ptx71"}, {80, "+ptx70"}, {75, "+ptx64"},
                                          {70, "+ptx64"}, {61, "+ptx64"}, {60, "+ptx64"}, {50, "+ptx64"}};

constexpr const char *triple = "nvptx64-nvidia-nvcl";

const llvm::Target *initializeTarget() {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  // 32-bit shared pointers halve the address arithmetic, and no multiply-add is fused that the compiler did not fuse.
  const char *options[] = {"chip-jit", "-nvptx-short-ptr", "-nvptx-fma-level=0", "-expand-fp-convert-bits=64"};
  cl::ParseCommandLineOptions(std::size(options), options, "", &errs());
  std::string problem;
  return TargetRegistry::lookupTarget(triple, problem);
}

} // namespace

TargetMachine &gpuMachine(const Capabilities &capabilities) {
  static const llvm::Target *target = initializeTarget();
  static std::map<uint32_t, std::unique_ptr<TargetMachine>> machines;
  const Architecture *chosen = architectures;
  while (chosen->computeCapability > capabilities.computeCapability && chosen + 1 != std::end(architectures))
    chosen++;
  std::unique_ptr<TargetMachine> &machine = machines[chosen->computeCapability];
  if (!machine)
    machine.reset(target->createTargetMachine(triple, "sm_" + std::to_string(chosen->computeCapability),
                                              chosen->ptxVersion, {}, std::nullopt, std::nullopt,
                                              CodeGenOptLevel::Aggressive));
  return *machine;
}

} // namespace chip
