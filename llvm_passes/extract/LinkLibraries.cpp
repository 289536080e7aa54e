#include "extract/KernelForm.h"
#include "legalize/Legalize.h"
#include "nvptx/NativeFunctions.h"
#include "nvptx/Ptx.h"
#include "simt/WaitLoops.h"
#include "support/Library.h"

using namespace llvm;

namespace chip {

void linkLibraries(Module &module, Target &target) {
  auto link = [&](const char *name) { linkLibrary(module, target.libraryFolder + "/" + name + ".bc"); };
  link("services");
  if (target.capabilities.mode == ExecutionMode::Ptx) {
    selectNativeFunctions(module, target);
    selectApproximations(module, target);
    linkLibdevice(module, target);
    return;
  }
  useNativeMath(module, target);
  link("math");
  link("warp");
  exemptLibrariesFromWaits(module);
}

} // namespace chip
