#include "nvptx/Passes.h"
#include "support/Builtins.h"
#include "support/Library.h"
#include "support/Optimize.h"

using namespace llvm;

namespace chip {
namespace {

void readRegister(Module &module, StringRef builtin, StringRef name) {
  replaceCalls(module, builtin, [&](IRBuilder<> &builder, CallInst &call) {
    std::string intrinsic = ("llvm.nvvm.read.ptx.sreg." + name + "." + Twine("xyz"[constantArgument(call, 0)])).str();
    CallInst *index = createCall(builder, intrinsic, call.getType());
    index->copyMetadata(call);
    return index;
  });
}

/// Newer chips have an instruction for what the warp library does with many.
void preferInstruction(Module &module, const Target &target, StringRef builtin, uint32_t since) {
  if (Function *function = module.getFunction(builtin); function && target.capabilities.computeCapability >= since)
    function->setName(builtin + "_instruction");
}

} // namespace

void lowerBuiltinsToPtx(Module &module, Target &target) {
  readRegister(module, "__chip_thread_idx", "tid");
  readRegister(module, "__chip_block_idx", "ctaid");
  preferInstruction(module, target, "__chip_match_any", 70);
  preferInstruction(module, target, "__chip_sleep", 70);
  preferInstruction(module, target, "__chip_reduce", 80);
  preferInstruction(module, target, "__chip_mma", 80);
  preferInstruction(module, target, "__chip_atomic_add_half", 70);
  preferInstruction(module, target, "__chip_atomic_add_bfloat16", 90);
  for (const char *library : {"/nvptx.bc", "/warp.bc", "/nvptx.bc"})
    linkLibrary(module, target.libraryFolder + library);
  for (Function &function : module)
    if (function.getName().starts_with("__chip_") && !function.isDeclaration())
      function.addFnAttr(Attribute::AlwaysInline);
  runPipeline(module, "always-inline,globaldce");
}

} // namespace chip
