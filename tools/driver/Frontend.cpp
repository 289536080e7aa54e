// Both dialects are Clang's HIP language for the nvptx64 target: see "Forms of device code" in docs/architecture.md.
#include "Frontend.h"

#include "Installation.h"
#include "Versions.h"

#include <llvm/ADT/StringRef.h>

namespace chip::driver {
namespace {

constexpr const char *deviceTriple = "nvptx64-nvidia-cuda";

/// Flags for the compiler proper, which override what Clang's driver chose.
Words internal(const Words &flags) {
  Words words;
  for (const std::string &flag : flags)
    words += {"-Xclang", flag};
  return words;
}

std::string plugin() { return prefix() + "/lib/chip/libchip-clang-plugin.so"; }

Words searchPath() {
  Words words;
  for (const std::string &folder : includeFolders())
    words += {"-isystem", folder};
  return words;
}

Words languageMacros(Dialect dialect) {
  if (dialect == Dialect::Hip)
    return {"-U__CUDA_ARCH__", "-U__NVPTX__", "-U__PTX__"};
  return {"-U__HIPCC__",    "-U__HIP__",    "-U__HIP_DEVICE_COMPILE__",
          "-D__CUDACC__=1", "-D__CUDA__=1", "-D__CUDA_ARCH_LIST__=" + std::to_string(computeCapability * 10)};
}

/// What GCC and nvcc accept, and Clang by default does not.
const Words lenience = {"-fdeclspec",
                        "-fgpu-defer-diag",
                        "-fno-strict-return",
                        "-Wno-unknown-warning-option",
                        "-Wno-ignored-optimization-argument",
                        "-Wno-vla-cxx-extension",
                        "-Wno-c++11-narrowing",
                        "-Wno-register",
                        "-Wno-reserved-user-defined-literal",
                        "-Wno-dynamic-exception-spec",
                        "-Wno-enum-constexpr-conversion",
                        "-Wno-missing-template-arg-list-after-template-kw",
                        "-Wno-invalid-constexpr",
                        "-Wno-cuda-compat",
                        "-Wno-pass-failed"};

/// Named as on the search path, which makes it a system header.
Words firstHeader(Dialect dialect) {
  return {"-include", dialect == Dialect::Hip ? "chip/device/prelude.h" : "cuda/cuda_runtime.h"};
}

Words eitherSide(const Request &request, const std::string &unit, const Words &prelude) {
  bool hip = request.dialect == Dialect::Hip;
  Words command = clang(request);
  command += {"-x", "hip", "-nogpuinc", "-nogpulib", "--offload=spirv64", "-fuse-cuid=none"};
  command += internal({"-cuid=" + unit});
  // Thrust and CUB would take separate compilation to mean that kernels can launch kernels.
  if (request.device.relocatable)
    command += internal({"-fgpu-rdc", hip ? "-D__CLANG_RDC__" : "-D__CUDACC_RDC__", "-DCCCL_DISABLE_CDP"});
  command += lenience;
  command.push_back("-fplugin=" + plugin());
  if (!hip)
    command += internal({"-add-plugin", "chip-nvcc-dialect"});
  command += dialectMacros(request.dialect);
  command += languageMacros(request.dialect);
  command += prelude;
  command += request.flags;
  command += request.kernelFlags;
  command += searchPath();
  // Fortified C library calls have no device overloads.
  command += {"-isystem", CHIP_CLANG_RESOURCE_DIR "/include/cuda_wrappers", "-U_FORTIFY_SOURCE"};
  return command;
}

} // namespace

Words hostSide(const Request &request, const std::string &unit) {
  Words command = eitherSide(request, unit, firstHeader(request.dialect));
  command += {"--cuda-host-only", "-fpass-plugin=" + plugin()};
  command += internal({"-aux-triple", deviceTriple, "-aux-target-cpu", "sm_" + std::to_string(computeCapability)});
  command += request.hostFlags;
  if (request.openMp)
    command.emplace_back("-fopenmp=libomp");
  return command;
}

Words deviceSide(const Request &request, const std::string &unit) {
  return deviceSide(request, unit, firstHeader(request.dialect));
}

Words deviceSide(const Request &request, const std::string &unit, const Words &prelude) {
  Words command = eitherSide(request, unit, prelude);
  // The host side parses the same text and gives its warnings.
  command.emplace_back(request.sides == Sides::Both ? "-w" : "-Wno-spir-compat");
  // GPU code puns types freely, and passes uninitialised values to shuffles.
  command += {"--cuda-device-only", "-O2", "-fno-strict-aliasing", "-fno-threadsafe-statics", "-fno-math-errno"};
  command +=
      internal({"-triple", deviceTriple, "-target-cpu", "sm_" + std::to_string(computeCapability), "-target-feature",
                "+ptx78", "-disable-llvm-passes", "-no-enable-noundef-analysis", "-debug-info-kind=line-tables-only"});
  if (request.device.flushing != DeviceOptions::Never)
    command += internal({"-fdenormal-fp-math-f32=preserve-sign,preserve-sign"});
  if (request.openMp)
    command.emplace_back("-D_OPENMP=201511");
  return command += request.deviceFlags;
}

Words plainSource(const Request &request, const Input &source) {
  Words command = hostCompiler(request);
  command += dialectMacros(request.dialect);
  for (const std::string &flag : request.flags)
    if (source.language != "c" || !flag.starts_with("-std=") || !llvm::StringRef(flag).contains("++"))
      command.push_back(flag);
  command += request.hostFlags;
  command += searchPath();
  if (!source.language.empty())
    command += {"-x", source.language};
  return command;
}

} // namespace chip::driver
