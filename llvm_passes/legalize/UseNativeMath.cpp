#include "legalize/Legalize.h"
#include "support/Builtins.h"

#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;

namespace chip {

void useNativeMath(Module &module, Target &target) {
  // A processor has no such instructions, and the math library's code vectorises with the kernel.
  if (target.capabilities.mode != ExecutionMode::Thread)
    return;
  // Not sines and cosines: a driver's native ones may be far outside CUDA's bounds, as Intel's are.
  constexpr std::pair<const char *, uint32_t> natives[] = {
      {"__chip_fast_expf", OpenCLLIB::Native_exp},     {"__chip_fast_exp10f", OpenCLLIB::Native_exp10},
      {"__chip_fast_logf", OpenCLLIB::Native_log},     {"__chip_fast_log2f", OpenCLLIB::Native_log2},
      {"__chip_fast_log10f", OpenCLLIB::Native_log10}, {"__chip_fast_powf", OpenCLLIB::Native_powr}};
  for (const auto &native : natives)
    replaceCalls(module, native.first, [&](IRBuilder<> &builder, CallInst &call) {
      return callOpencl(builder, native.second, SmallVector<Value *>(call.args()));
    });
}

} // namespace chip
