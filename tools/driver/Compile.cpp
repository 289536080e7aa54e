#include "Compile.h"

#include "DeviceCode.h"
#include "DeviceLink.h"
#include "Frontend.h"
#include "Process.h"
#include "image/TextForm.h"
#include "support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MD5.h>

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace chip::driver {
namespace {

Words actionFlags(const Request &request, const std::string &output) {
  Words flags{request.action >= Action::Preprocess ? "-E"
              : request.action == Action::Check    ? "-fsyntax-only"
              : request.action == Action::Assembly ? "-S"
                                                   : "-c"};
  if (request.verbose && request.dialect == Dialect::Hip)
    flags.emplace_back("-v");
  return output.empty() ? flags : flags += {"-o", output};
}

/// Turns a file of assembly into C++ that any compiler makes the same object of.
void wrapAssembly(const std::string &path) {
  std::string assembly = readFile(path);
  writeFile(path, [&](raw_ostream &file) {
    file << "asm(\n";
    for (StringRef line : split(assembly, '\n'))
      (file << '"').write_escaped(line) << "\\n\"\n";
    file << "\".text\");\n";
  });
}

/// The dependency file of one source.
class Dependencies {
public:
  Dependencies(const Request &request, const Input &source, const std::string &output)
      : flags(request.dependencyFlags), path(request.dependencyFile) {
    if (flags.empty() || request.action >= Action::Preprocess)
      return;
    // An object that is only linked has no name worth listing.
    fs::path target = request.action >= Action::Object ? output : request.output;
    if (target.empty())
      target = fs::path(source.text).filename().replace_extension("o");
    if (!is_contained(flags, "-MT") && !is_contained(flags, "-MQ"))
      flags += {"-MQ", target};
    if (path.empty())
      path = target.replace_extension("d");
  }

  Words flagsFor(const std::string &file) const {
    return flags.empty() || file.empty() ? flags : flags + Words{"-MF", file};
  }
  Words ownFlags() const { return flagsFor(path); }

  /// Device code may include other headers than host code.
  void add(const std::string &file) const {
    if (flags.empty() || !fs::is_regular_file(path))
      return;
    if (std::string own = readFile(path), other = readFile(file); own != other)
      writeFile(path, [&](raw_ostream &stream) { stream << own << other; });
  }

private:
  Words flags;
  std::string path;
};

/// Clang reads the fat binary only when it has generated all host code. With a pipe in the file's place, the host side
/// compiles while the device side does.
class HostSide {
public:
  explicit HostSide(const Words &command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    pipe.emplace(ends[1], true);
    process.emplace(command, Process::Streams{.input = "/dev/fd/" + std::to_string(ends[0]), .errors = log.path});
    close(ends[0]);
  }

  void finish(const std::string &deviceCode) {
    // Clang does not read it for a source without kernels or variables.
    *pipe << deviceCode;
    pipe->close();
    pipe->clear_error();
    int status = process->wait();
    errs() << readFile(log.path);
    if (status)
      throw Reported{status};
  }

  static constexpr const char *deviceCodePath = "/dev/stdin";

private:
  TemporaryFile log{"log"};
  std::optional<raw_fd_ostream> pipe;
  std::optional<Process> process;
};

class KernelSource {
public:
  KernelSource(const Request &request, const Input &source, const std::string &output)
      : request(request), path(source.text), output(output), dependencies(request, source, output) {
    if (path == "-") {
      path = copy.emplace("hip").path;
      writeFile(path, [](raw_ostream &file) { file << readFile("/dev/stdin"); });
    }
    Words identity{fs::absolute(path), request.output};
    unit = utohexstr(MD5Hash(quoted(identity += request.flags)));
  }

  void compile() {
    bool device = request.sides == Sides::Device;
    if (request.sides == Sides::Host || request.action >= Action::Preprocess ||
        (device && request.action == Action::Check)) {
      run(request, finished(device ? deviceSide(request, unit) : hostSide(request, unit)));
    } else if (device) {
      writeCodeObject(deviceCode(dependencies.ownFlags()));
    } else {
      compileBothSides();
      if (request.wrapping == Wrapping::HostSource && !request.dryRun)
        wrapAssembly(output);
    }
  }

private:
  void writeCodeObject(std::string code) const {
    if (request.dryRun)
      return;
    if (request.action == Action::Assembly)
      code = disassemble(code);
    else if (request.wrapping == Wrapping::Text)
      code = toTextForm(arrayRefFromStringRef(code));
    writeFile(output, [&](raw_ostream &file) { file << code; });
  }

  Words finished(Words command) const {
    command += actionFlags(request, output);
    command += dependencies.ownFlags();
    return command += {path};
  }

  /// A fat binary, or what a relocatable object carries.
  std::string deviceCode(const Words &dependencyFlags) const {
    TemporaryFile bitcode("bc");
    Words command = deviceSide(request, unit);
    command += dependencyFlags;
    run(request, command += {"-emit-llvm", "-c", "-o", bitcode.path, path});
    if (request.dryRun)
      return "";
    std::string problem;
    std::unique_ptr<LLVMContext> context = makeContext(problem);
    std::unique_ptr<Module> module = parseBitcode(readFile(bitcode.path), *context);
    applyOptions(*module, request);
    return request.device.relocatable && request.sides == Sides::Both ? packRelocatable(*module, unit)
                                                                      : makeFatBinary(request, *module, path);
  }

  void compileBothSides() {
    Words command = hostSide(request, unit);
    if (request.device.relocatable)
      command += {"-Xclang", std::string("-fembed-offload-object=") + HostSide::deviceCodePath};
    else
      command += {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", HostSide::deviceCodePath};
    if (errs().has_colors())
      command.insert(command.begin() + 1, "-fcolor-diagnostics");
    command = finished(command);

    TemporaryFile deviceDependencies("d");
    std::optional<HostSide> host;
    if (announce(request, command))
      host.emplace(command);
    try {
      std::string code = deviceCode(dependencies.flagsFor(deviceDependencies.path));
      if (host) {
        host->finish(code);
        dependencies.add(deviceDependencies.path);
      }
    } catch (...) {
      host.reset();
      if (std::error_code ignored; fs::is_regular_file(output, ignored))
        fs::remove(output, ignored);
      throw;
    }
  }

  const Request &request;
  std::string path, output, unit;
  Dependencies dependencies;
  std::optional<TemporaryFile> copy;
};

} // namespace

void compile(const Request &request, const Input &source, const std::string &output) {
  if (std::error_code problem; source.text != "-" && !fs::exists(source.text, problem))
    throw std::runtime_error("no such file: '" + source.text + "'");
  if (std::error_code ignored; fs::equivalent(source.text, request.output, ignored))
    throw std::runtime_error("the output would overwrite the source '" + source.text + "'");
  if (source.kind == Input::KernelSource)
    return KernelSource(request, source, output).compile();
  if (request.sides == Sides::Device)
    throw std::runtime_error("'" + source.text + "' is compiled without device code; -x cu or -x hip changes that");
  Words command = plainSource(request, source);
  command += actionFlags(request, output);
  command += Dependencies(request, source, output).ownFlags();
  run(request, command += {source.text});
}

} // namespace chip::driver
