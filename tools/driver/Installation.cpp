#include "Installation.h"

#include "Process.h"
#include "Versions.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace chip::driver {
namespace {

/// Empty on a machine without GCC, where Clang brings its own C and C++ libraries.
std::string gcc(const Request &request) {
  if (!request.hostCompiler.empty())
    return request.hostCompiler;
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("g++");
  return found ? *found : "";
}

Words configureClang(const Request &request) {
  Words command{CHIP_CLANG, "-Qunused-arguments"};
  std::string host = gcc(request);
  if (host.empty())
    return command;
  fs::path folder = fs::canonical(outputOf({host, "-print-libgcc-file-name"})).parent_path();
  command += {"--no-default-config", "--target=" + folder.parent_path().filename().string(),
              "--gcc-install-dir=" + folder.string()};
  bool isClang = fs::path(host).filename().string().find("clang") != std::string::npos;
  std::string sysroot = isClang ? "" : outputOf({host, "-print-sysroot"});
  command.push_back("--sysroot=" + (sysroot.empty() ? "/" : sysroot));
  return command;
}

} // namespace

const std::string &prefix() {
  static const std::string folder = fs::canonical("/proc/self/exe").parent_path().parent_path();
  return folder;
}

const Words &clang(const Request &request) {
  static const Words command = configureClang(request);
  return command;
}

Words hostCompiler(const Request &request) {
  std::string host = request.dialect == Dialect::Cuda ? gcc(request) : "";
  return host.empty() ? clang(request) : Words{host};
}

Words includeFolders() {
  std::string include = prefix() + "/include";
  return {include, include + "/cuda", include + "/chip/cccl", CHIP_CCCL_DIR};
}

Words dialectMacros(Dialect dialect) {
  if (dialect == Dialect::Hip)
    return {"-D__HIP_PLATFORM_SPIRV__=1"};
  return {"-D__NVCC__=1", "-D__CUDACC_VER_MAJOR__=" + std::to_string(cudaMajor),
          "-D__CUDACC_VER_MINOR__=" + std::to_string(cudaMinor), "-D__CUDACC_VER_BUILD__=0"};
}

} // namespace chip::driver
