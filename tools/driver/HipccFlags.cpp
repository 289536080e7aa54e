#include "Flags.h"

namespace chip::driver {
namespace {

void addToBothSides(Parser &p, const std::string &flag) {
  p.request.hostFlags.push_back(flag);
  p.request.deviceFlags.push_back(flag);
}

void setFastMath(Parser &p) {
  bool fast = p.name != "-fno-fast-math";
  DeviceOptions &device = p.request.device;
  device.fastFunctions = device.approximateDivision = device.approximateSquareRoot = fast;
  p.request.hostFlags.push_back(p.name);
  p.request.deviceFlags.emplace_back(fast ? "-ffast-math" : "-fno-fast-math");
}

void setPreciseDivision(Parser &p) {
  p.request.device.approximateDivision = p.request.device.approximateSquareRoot = p.name.starts_with("-fno-");
}

void includeFirst(Parser &p) {
  // CMake names chipStar's prelude for every SPIR-V platform. Ours is included anyway.
  if (!p.value.ends_with("/hip/spirv_fixups.h"))
    p.request.flags += {p.name, p.value};
}

void makeCodeObject(Parser &p) { p.request.sides = Sides::Device; }

using enum Flag::Arity;
const Flag flags[] = {
    {"--genco", Switch, makeCodeObject},
    {"--emit-static-lib", Switch, [](Parser &p) { p.stopAt(Action::Archive); }},
    {"-fgpu-rdc -fcuda-rdc", Switch, [](Parser &p) { p.request.device.relocatable = true; }},
    {"-fno-gpu-rdc", Switch, [](Parser &p) { p.request.device.relocatable = false; }},
    {"-no-hip-rt", Switch, [](Parser &p) { p.request.linkRuntime = false; }},
    {"-include", Value, includeFirst},
    {"-fgpu-default-stream", Value,
     [](Parser &p) { p.request.kernelFlags.push_back("-fgpu-default-stream=" + p.value); }},

    {"-ffast-math -Ofast -fno-fast-math", Switch, setFastMath},
    {"-funsafe-math-optimizations -ffinite-math-only", Switch, [](Parser &p) { addToBothSides(p, p.name); }},
    {"-ffp-contract", Value, [](Parser &p) { addToBothSides(p, "-ffp-contract=" + p.value); }},
    {"-fgpu-approx-transcendentals", Switch, [](Parser &p) { p.request.device.fastFunctions = true; }},
    {"-fhip-fp32-correctly-rounded-divide-sqrt -fno-hip-fp32-correctly-rounded-divide-sqrt", Switch,
     setPreciseDivision},
    {"-fgpu-flush-denormals-to-zero -fcuda-flush-denormals-to-zero", Switch,
     [](Parser &p) { p.request.device.flushing = DeviceOptions::Always; }},
    {"-fno-gpu-flush-denormals-to-zero", Switch, [](Parser &p) { p.request.device.flushing = DeviceOptions::Never; }},
    {"-mprintf-kind", Value,
     [](Parser &p) {
       if (p.value != "hostcall" && p.value != "buffered")
         p.refuse("takes hostcall or buffered");
       p.request.device.bufferedPrintf = p.value == "buffered";
     }},
    {"-mwavefrontsize64", Switch, [](Parser &p) { p.refuse("is not supported: warps have 32 lanes on every device"); }},

    // One binary serves every device.
    {"--offload-arch --no-offload-arch --amdgpu-target --cuda-gpu-arch --offload -mcode-object-version", Value},
    {"--hip-path --rocm-path --hip-device-lib-path --rocm-device-lib-path --hip-version", Value},
    {"--gpu-architecture --gpu-max-threads-per-block -Xoffload-linker -parallel-jobs", Value},
    {"--hip-link -nogpulib -nogpuinc -nohipwrapperinc --offload-compress --gpu-bundle-output --no-gpu-bundle-output",
     Switch},
    {"-munsafe-fp-atomics -mno-unsafe-fp-atomics -mcumode -mno-cumode -mno-wavefrontsize64 -fhip-new-launch-api",
     Switch},
};

} // namespace

llvm::ArrayRef<Flag> hipccFlags() { return flags; }

} // namespace chip::driver
