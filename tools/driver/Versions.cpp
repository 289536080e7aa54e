#include "Versions.h"

#include "Installation.h"
#include "Process.h"

#include <cuda/driver_types.h>
#include <hip/hip_version.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace chip::driver {

const int cudaMajor = CUDART_VERSION / 1000, cudaMinor = CUDART_VERSION % 1000 / 10;

namespace {

std::string hipVersion() {
  return std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR) + "." +
         std::to_string(HIP_VERSION_PATCH);
}

std::string libraryFlag() { return "\"-L" + prefix() + "/lib\""; }

} // namespace

void printVersion(const Request &request) {
  if (request.dialect == Dialect::Hip) {
    outs() << "HIP version: " << hipVersion() << " (CHIP " CHIP_VERSION ")\n"
           << outputOf({CHIP_CLANG, "--version"}) << "\n";
    return;
  }
  // Build systems know nvcc by these words.
  outs() << "nvcc: CHIP " CHIP_VERSION ", in the place of the NVIDIA (R) Cuda compiler driver\n"
         << "Cuda compilation tools, release " << cudaMajor << "." << cudaMinor << ", V" << cudaMajor << "."
         << cudaMinor << ".0\n";
}

void printTargets(const Request &request) { outs() << request.targetPrefix << computeCapability << "\n"; }

void printHelp(const Request &request) {
  bool hip = request.dialect == Dialect::Hip;
  auto row = [&](const char *hipFlag, const char *cudaFlag, const char *meaning) {
    outs() << "  " << left_justify(hip ? hipFlag : cudaFlag, 34) << meaning << "\n";
  };
  outs() << "usage: " << (hip ? "hipcc" : "cucc") << " [FLAG...] FILE...\n\nCompiles and links "
         << (hip ? "HIP" : "CUDA") << " programs for every device that CHIP runs on. It takes the flags of "
         << (hip ? "ROCm's hipcc" : "nvcc") << " and GCC.\n\n";
  row("-o FILE", "-o FILE", "Name the output");
  row("-c", "-c", "Compile, and do not link");
  row("--genco", "--fatbin", "Make a code object for the module API");
  row("-fgpu-rdc", "-rdc=true", "Let device code use other files' functions and variables");
  row("-ffast-math", "--use_fast_math", "Trade precision for speed");
  row("-ffp-contract=off", "--fmad=false", "Do not fuse multiplications with additions");
  row("-fgpu-default-stream=per-thread", "--default-stream per-thread", "Give each host thread its own null stream");
  row("-g", "-lineinfo", "Keep the source lines of device code");
  row("-save-temps", "--keep", "Keep the SPIR-V of each source");
  row("-v", "-v", "Show the commands that are run");
}

void describeInstallation(const Request &request) {
  if (request.dialect == Dialect::Hip) {
    errs() << "Found HIP installation: " << prefix() << ", version " << hipVersion() << "\n"
           << "Device code: -target-cpu spirv64 \n";
    return;
  }
  errs() << "#$ _HERE_=" << prefix() << "/bin\n#$ TOP=" << prefix() << "\n#$ PATH=" << prefix() << "/bin\n"
         << "#$ NVVMIR_LIBRARY_DIR=" << prefix() << "/nvvm/libdevice\n#$ INCLUDES=";
  for (const std::string &folder : includeFolders())
    errs() << "\"-I" << folder << "\" ";
  errs() << "\n#$ LIBRARIES=" << libraryFlag() << "\nDevice code: -arch compute_" << computeCapability << "\n";
}

void describeLink(const Request &request) {
  if (request.dialect != Dialect::Cuda)
    return;
  // CMake links with the first line's program. Where it takes another, it passes on what follows each -l of the second.
  errs() << "#$ " << quoted({prefix() + "/bin/nvcc"}) << " " << libraryFlag() << " -lcudart_static\n"
         << " ld \"-L" << prefix() << "/lib/\" \"-l-Wl,-rpath,'" << prefix() << "/lib'\" -lstdc++ -lm\n";
}

int hipconfig(const Words &arguments) {
  struct Answer {
    StringRef flags;
    std::string text;
  };
  const Answer answers[] = {
      {"--version -v", hipVersion()},
      {"--path -p", prefix()},
      {"--rocmpath -R", prefix()},
      {"--hipclangpath -l", prefix() + "/lib/chip/bin"},
      {"--platform -P", "spirv"},
      {"--compiler -c", "clang"},
      {"--runtime -r", "chip"},
      {"--cpp_config -C", quoted({dialectMacros(Dialect::Hip)[0], "-I" + includeFolders()[0]})},
      {"--ldflags", quoted({"-L" + prefix() + "/lib", "-lamdhip64", "-Wl,-rpath," + prefix() + "/lib"})}};
  auto isNewline = [](StringRef flag) { return flag == "--newline" || flag == "-n"; };
  for (const std::string &flag : arguments.empty() ? Words{"--full"} : arguments) {
    const Answer *answer =
        find_if(answers, [&](const Answer &each) { return is_contained(split(each.flags, ' '), flag); });
    if (answer != std::end(answers))
      outs() << answer->text;
    else if (is_contained({"--full", "-f", "--help", "-h"}, flag))
      for (const Answer &each : answers)
        outs() << left_justify(each.flags, 20) << each.text << "\n";
    else if (!isNewline(flag))
      throw std::runtime_error("unknown flag '" + flag + "'; --help lists them");
  }
  if (any_of(arguments, isNewline))
    outs() << "\n";
  return 0;
}

} // namespace chip::driver
