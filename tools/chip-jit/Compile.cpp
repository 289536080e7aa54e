#include "Compile.h"

#include "block/BlockMode.h"
#include "emit/Emit.h"
#include "extract/KernelForm.h"
#include "extract/MarkVariables.h"
#include "legalize/Legalize.h"
#include "nvptx/Ptx.h"
#include "sequence/JoinKernels.h"
#include "spirv/StoredForm.h"
#include "support/Files.h"
#include "thread/ThreadMode.h"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

#include <filesystem>

using namespace llvm;

namespace chip {
namespace {

/// Left alone, LLVM would exit at an error.
void keepFirstError(const DiagnosticInfo *diagnostic, void *message) {
  auto &text = *static_cast<std::string *>(message);
  if (diagnostic->getSeverity() != DS_Error || !text.empty())
    return;
  raw_string_ostream stream(text);
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

void verify(const Module &module, StringRef after) {
  std::string problems;
  if (raw_string_ostream stream(problems); verifyModule(module, &stream))
    throw std::logic_error("the IR is invalid after " + after.str() + ": " + problems.substr(0, 1000));
}

std::function<void(const char *)> dumper(const Module &module, const std::string &folder) {
  std::filesystem::create_directories(folder);
  return [&module, folder, step = 0](const char *pass) mutable {
    writeFile(formatv("{0}/{1,0+2}-{2}.ll", folder, step++, pass), [&](raw_ostream &stream) { stream << module; });
    verify(module, pass);
  };
}

Bytes generate(Module &module, Target &target) {
  if (target.capabilities.mode == ExecutionMode::Ptx)
    return compileToPtx(module, target);
  // A driver would answer invalid code with a crash.
  verify(module, "legalize");
  return emitSpirv(module, target);
}

struct Lowered {
  std::unique_ptr<Module> module;
  Target target;
};

/// As far as the form that code is generated from.
Lowered lower(const FatBinary &binary, const JitKey &key, const JitSettings &settings, LLVMContext &context) {
  auto kernel = std::ranges::find(binary.manifest.kernels, key.kernel, &KernelInfo::name);
  if (kernel == binary.manifest.kernels.end())
    throw std::runtime_error("the code object has no such kernel");
  if (!kernel->unsupported.empty())
    throw Unsupported(kernel->unsupported);

  std::unique_ptr<Module> module = loadSpirv(binary.spirv, context, key.kernel);
  Target target{key.capabilities, key.variant, *kernel, settings.libraryFolder};
  if (!settings.dumpFolder.empty()) {
    target.afterPass = dumper(*module, settings.dumpFolder + "/" + fileNameFor(key.kernel));
    target.afterPass("loadSpirv");
  }
  if (key.variant.checkMemory)
    markVariables(*module, binary.manifest);
  buildKernelForm(*module, target);
  if (target.capabilities.mode != ExecutionMode::Ptx) {
    bool blockMode = target.capabilities.mode == ExecutionMode::Block;
    runPasses(*module, target, blockMode ? CHIP_PASS(lowerToBlockMode) : CHIP_PASS(lowerToThreadMode));
    legalize(*module, target);
  }
  return {std::move(module), std::move(target)};
}

Lowered lowerSequence(const FatBinary &binary, const JitKey &key, const JitSettings &settings, LLVMContext &context) {
  Target joint{key.capabilities};
  joint.capabilities.maxParameterBytes = 0; // So each kernel reads its parameters from memory.
  std::vector<std::unique_ptr<Module>> modules;
  for (const auto &[kernel, variant] : key.sequence) {
    auto [module, target] = lower(binary, {key.module, kernel, variant, joint.capabilities}, settings, context);
    if (!target.shape.itemPerBlock)
      throw Unsupported("only kernels in block mode can be joined");
    joint.shape = target.shape;
    modules.push_back(std::move(module));
  }
  return {joinKernels(std::move(modules)), std::move(joint)};
}

CompiledKernel compile(const FatBinary &binary, const JitKey &key, const JitSettings &settings) {
  ScopedFatalErrorHandler fatal([](void *, const char *reason, bool) { throw std::runtime_error(reason); });
  std::string error;
  LLVMContext context;
  context.setDiagnosticHandlerCallBack(keepFirstError, &error);
  context.setDiscardValueNames(settings.dumpFolder.empty());
  auto [module, target] =
      key.sequence.empty() ? lower(binary, key, settings, context) : lowerSequence(binary, key, settings, context);
  Bytes code = generate(*module, target);
  if (!error.empty())
    throw Unsupported(error);
  return {std::move(code), target.shape, std::move(target.opportunities), std::move(target.remarks),
          std::move(target.sourceFiles)};
}

} // namespace

std::string fileNameFor(const std::string &kernel) {
  constexpr size_t longest = 160;
  std::string name = kernel.substr(0, longest);
  std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  return name == kernel ? name : name + "." + std::to_string(std::hash<std::string>()(kernel));
}

JitReply compileKernel(const FatBinary &binary, const JitKey &key, const JitSettings &settings) {
  try {
    return {JitReply::Compiled, {}, compile(binary, key, settings)};
  } catch (const Unsupported &refusal) {
    return {JitReply::Unsupported, refusal.what()};
  } catch (const std::exception &failure) {
    return {JitReply::Failed, failure.what()};
  }
}

} // namespace chip
