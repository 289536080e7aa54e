#include "Link.h"

#include "Compile.h"
#include "DeviceLink.h"
#include "Installation.h"
#include "Process.h"
#include "Versions.h"
#include "support/Files.h"

#include <filesystem>
#include <list>

namespace chip::driver {
namespace {

void archive(const Request &request, const std::vector<Input> &inputs, const std::string &output) {
  Words command{CHIP_AR, "qcsL", output};
  for (const Input &input : inputs)
    if (input.kind == Input::LinkerFile)
      command.push_back(input.text);
  if (!request.dryRun)
    std::filesystem::remove(output);
  run(request, command);
}

void linkHostCode(const Request &request, const std::vector<Input> &inputs, const std::string &output) {
  std::string lib = prefix() + "/lib";
  Words command = request.hostCompiler.empty() ? clang(request) : Words{request.hostCompiler};
  if (request.verbose && request.dialect == Dialect::Hip)
    command.emplace_back("-v");
  for (const Words *flags : {&request.flags, &request.hostFlags})
    for (const std::string &flag : *flags)
      if (!flag.starts_with("-fopenmp"))
        command.push_back(flag);
  // Ours comes first, so that -lcudart means it even where a build names NVIDIA's folder.
  command.push_back("-L" + lib);
  for (const std::string &folder : request.libraryFolders)
    command.push_back("-L" + folder);
  for (const Input &input : inputs)
    command.push_back(input.text);
  if (request.openMp)
    command += {"-lomp", "-pthread"};
  if (request.linkRuntime)
    command += {"-lchip-runtime", "-lm", "-pthread", "-ldl"};
  run(request, command += {"-Xlinker", "-rpath", "-Xlinker", lib, "-o", output});
  if (request.verbose)
    describeLink(request);
}

} // namespace

void link(const Request &request) {
  std::vector<Input> inputs = request.inputs;
  std::list<TemporaryFile> objects;
  Request compilation = request;
  if (request.action == Action::DeviceLink)
    compilation.device.relocatable = true, compilation.sides = Sides::Both;
  for (Input &input : inputs)
    if (input.kind == Input::KernelSource || input.kind == Input::HostSource) {
      compile(compilation, input, objects.emplace_back("o").path);
      input = {Input::LinkerFile, objects.back().path};
    }

  auto outputOr = [&](const char *name) { return request.output.empty() ? name : request.output; };
  if (request.action == Action::DeviceLink) {
    linkDeviceCode(request, inputs, outputOr("a_dlink.o"), false);
    return;
  }
  // nvcc leaves a library's device code to the program's link.
  if (request.action == Action::Link || request.dialect == Dialect::Hip)
    if (linkDeviceCode(request, inputs, objects.emplace_back("o").path, true))
      inputs.insert(inputs.begin(), {Input::LinkerFile, objects.back().path});
  if (request.action == Action::Archive)
    return archive(request, inputs, outputOr("a.a"));
  linkHostCode(request, inputs, outputOr("a.out"));
  if (request.run)
    run(request, Words{std::filesystem::absolute(outputOr("a.out"))} + request.runArguments);
}

} // namespace chip::driver
