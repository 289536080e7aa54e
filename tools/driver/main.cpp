// hipcc, cucc, nvcc and hipconfig: one program that goes by the name it is called with.
#include "Compile.h"
#include "Installation.h"
#include "Link.h"
#include "Process.h"
#include "Rtc.h"
#include "Versions.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <filesystem>

using namespace chip::driver;
namespace fs = std::filesystem;

namespace {

bool isSource(const Input &input) { return input.kind == Input::KernelSource || input.kind == Input::HostSource; }

std::string outputFor(const Request &request, const Input &source) {
  if (!request.output.empty() || request.action >= Action::Check)
    return request.output;
  bool text = request.action == Action::Assembly;
  std::string suffix = request.sides != Sides::Device ? (text ? "s" : "o") : (text ? "ll" : "co");
  if (!request.suffix.empty())
    suffix = request.suffix;
  return request.outputFolder / fs::path(source.text).filename().replace_extension(suffix);
}

void compileEach(const Request &request) {
  size_t sources = llvm::count_if(request.inputs, isSource);
  if (sources == 0)
    throw std::runtime_error("no source files");
  if (sources > 1 && !request.output.empty())
    throw std::runtime_error("-o names one output, and there are " + std::to_string(sources) + " sources");
  for (const Input &input : request.inputs)
    if (isSource(input))
      compile(request, input, outputFor(request, input));
}

/// Such as -print-search-dirs or -dumpmachine.
bool isQuestion(const std::string &flag) {
  return flag.starts_with("-print-") || flag.starts_with("--print-") || flag.starts_with("-dump");
}

void carryOut(const Request &request) {
  if (request.action == Action::Version)
    return printVersion(request);
  if (request.action == Action::ListTargets)
    return printTargets(request);
  if (request.action == Action::Help)
    return printHelp(request);
  if (request.verbose)
    describeInstallation(request);
  if (llvm::any_of(request.flags, isQuestion))
    return run(request, clang(request) + request.flags);
  if (request.inputs.empty() && !request.verbose)
    throw std::runtime_error("no input files; --help says more");
  if (request.inputs.empty())
    return;
  if (request.action == Action::DeviceLink || (request.action < Action::Object && request.sides != Sides::Device))
    link(request);
  else
    compileEach(request);
}

} // namespace

int main(int count, char **words) {
  // A closed pipe is an error of the write. Unlike ignoring the signal, a handler is not inherited.
  std::signal(SIGPIPE, [](int) {});
  std::string name = fs::path(words[0]).filename();
  Words arguments(words + 1, words + count);
  try {
    if (name == "hipconfig")
      return hipconfig(arguments);
    if (arguments == Words{"--serve-rtc"})
      serveRtc();
    else if (arguments == Words{"--precompile-rtc"})
      precompileRtcHeaders();
    else
      carryOut(
          parseCommandLine(name.ends_with("cucc") || name.ends_with("nvcc") ? Dialect::Cuda : Dialect::Hip, arguments));
    return 0;
  } catch (const Reported &failure) {
    return failure.status;
  } catch (const std::exception &problem) {
    llvm::errs() << name << ": error: " << problem.what() << "\n";
    return 1;
  }
}
