#include "Rtc.h"

#include "DeviceCode.h"
#include "DeviceLink.h"
#include "Frontend.h"
#include "Installation.h"
#include "Process.h"
#include "RtcSource.h"
#include "support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <list>
#include <unistd.h>

using namespace llvm;

namespace chip::driver {
namespace {

std::string precompiledHeaders(Dialect dialect) {
  return prefix() + (dialect == Dialect::Hip ? "/lib/chip/hiprtc.pch" : "/lib/chip/nvrtc.pch");
}

Request readOptions(Dialect dialect, const Words &options) {
  Words words{"-std=c++17",
              dialect == Dialect::Hip ? "-Xarch_device=-D__HIPCC_RTC__" : "-Xarch_device=-D__CUDACC_RTC__"};
  // An option may hold its value after a space.
  for (StringRef option : options)
    if (auto [name, value] = option.trim().split(' '); name.size() == 2 || name == "-include")
      words += {name.str(), value.trim().str()};
    else
      words.push_back(option.trim().str());
  Request request = parseCommandLine(dialect, words);
  if (!request.inputs.empty() || !request.output.empty() || request.action > Action::Object)
    throw std::runtime_error(
        "the options name an input, an output or a step, which run-time compilation has no use for");
  request.sides = Sides::Device;
  // NVRTC's callers have nothing to link with, so they get complete code.
  request.device.relocatable &= dialect == Dialect::Hip;
  return request;
}

std::string runtimeHeader(Dialect dialect) {
  return prefix() + (dialect == Dialect::Hip ? "/include/chip/hiprtc_prelude.h" : "/include/chip/nvrtc_prelude.h");
}

/// Clang refuses the precompiled headers under other language options, or after a move; then the text is parsed.
void parse(const Request &request, const std::string &unit, const Words &arguments) {
  Words precompiled = deviceSide(request, unit, {"-include-pch", precompiledHeaders(request.dialect)});
  TemporaryFile log("log");
  if (Process(precompiled + arguments, {.errors = log.path}).wait() == 0)
    errs() << readFile(log.path);
  else
    run(request, deviceSide(request, unit, {"-include", runtimeHeader(request.dialect)}) + arguments);
}

/// From a dependency file in NMake's form, which quotes names and escapes nothing.
Words filesRead(const std::string &listing, const RtcSource &source) {
  Words files;
  std::string text = readFile(listing);
  for (StringRef rest = StringRef(text).split(':').second; !(rest = rest.ltrim(" \\\n")).empty();) {
    StringRef file;
    std::tie(file, rest) = rest.consume_front("\"") ? rest.split('"') : getToken(rest, " \n");
    if (!file.starts_with(source.folder) && !is_contained(source.headers, file))
      files.push_back(file.str());
  }
  return files;
}

std::string takeLoweredName(Module &module, size_t index, const std::string &expression) {
  GlobalVariable *holder = module.getNamedGlobal(RtcSource::holderOf(index));
  auto *named = holder ? dyn_cast<GlobalValue>(holder->getInitializer()->stripPointerCasts()) : nullptr;
  if (!named)
    throw std::runtime_error("the name expression '" + expression + "' is no kernel and no address of a variable");
  if (auto *variable = dyn_cast<GlobalVariable>(named))
    variable->setExternallyInitialized(true);
  holder->setExternallyInitialized(false);
  holder->setLinkage(GlobalValue::InternalLinkage);
  return named->getName().str();
}

void compileProgram(const RtcRequest &program, Request &request, RtcReply &reply) {
  RtcSource source(program, request);
  std::string unit = utohexstr(MD5Hash(toStringRef(encode(program))));
  std::string bitcode = source.folder + "/code", listing = source.folder + "/dependencies";
  parse(request, unit,
        source.arguments + Words{"-emit-llvm", "-c", "-o", bitcode, "-MD", "-MV", "-MT", "code", "-MF", listing});
  reply.dependencies = filesRead(listing, source);
  for (size_t at = 1; at < request.flags.size(); ++at)
    if (is_contained({"-I", "-isystem", "-iquote"}, request.flags[at - 1]))
      reply.dependencies.push_back(request.flags[at]);

  std::string problem;
  std::unique_ptr<LLVMContext> context = makeContext(problem);
  std::unique_ptr<Module> module = parseBitcode(readFile(bitcode), *context);
  applyOptions(*module, request);
  for (auto [index, expression] : enumerate(program.nameExpressions))
    reply.loweredNames.push_back(takeLoweredName(*module, index, expression));
  reply.relocatable = request.device.relocatable;
  reply.code =
      reply.relocatable ? packRelocatable(*module, unit) : makeFatBinary(request, *module, program.source.name);
}

std::string linkParts(const Request &request, const Words &parts) {
  std::list<TemporaryFile> files;
  std::vector<Input> inputs;
  for (const std::string &part : parts) {
    inputs.push_back({Input::LinkerFile, files.emplace_back("o").path});
    writeFile(inputs.back().text, [&](raw_ostream &file) { file << part; });
  }
  linkDeviceCode(request, inputs, files.emplace_back("co").path, false);
  return readFile(files.back().path);
}

RtcReply answer(const RtcRequest &program) {
  TemporaryFile log("log");
  RtcReply reply{RtcReply::InvalidOption};
  if (!std::freopen(log.path.c_str(), "a", stderr))
    return {.log = "error: cannot write " + log.path};
  try {
    Request request = readOptions(program.cuda ? Dialect::Cuda : Dialect::Hip, program.options);
    reply.status = RtcReply::Failed;
    if (program.parts.empty())
      compileProgram(program, request, reply);
    else
      reply.code = linkParts(request, program.parts);
    reply.status = RtcReply::Compiled;
  } catch (const Reported &) {
    if (std::string text = readFile(log.path); StringRef(text).starts_with("clang++: error: "))
      reply.status = RtcReply::InvalidOption;
  } catch (const std::exception &problem) {
    errs() << "error: " << problem.what() << "\n";
  }
  reply.log = readFile(log.path);
  return reply;
}

} // namespace

void serveRtc() {
  auto request = MemoryBuffer::getSTDIN();
  if (!request)
    throw std::system_error(request.getError());
  raw_fd_ostream socket(STDIN_FILENO, false, true);
  socket << toStringRef(encode(answer(decodeRtcRequest(arrayRefFromStringRef((*request)->getBuffer())))));
  socket.clear_error();
}

void precompileRtcHeaders() {
  for (Dialect dialect : {Dialect::Hip, Dialect::Cuda}) {
    Request request = readOptions(dialect, {});
    std::string output = precompiledHeaders(dialect);
    run(request, deviceSide(request, "headers", {}) + Words{"-emit-llvm", "-c", "-Xclang", "-emit-pch", "-o", output,
                                                            "-fpch-instantiate-templates", runtimeHeader(dialect)});
  }
}

} // namespace chip::driver
