#include "DeviceCode.h"

#include "Installation.h"
#include "image/FatBinary.h"
#include "lower/Lower.h"
#include "spirv/StoredForm.h"
#include "support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace chip::driver {
namespace {

/// The module API finds even the static variables of nvcc's code objects, by their plain names.
void exposeStaticVariables(Module &module) {
  for (GlobalVariable &variable : module.globals()) {
    StringRef name = variable.getName();
    size_t length;
    bool isWritable = variable.hasInitializer() && (!variable.isConstant() || variable.getInitializer()->isNullValue());
    if (isWritable && name.consume_front("_ZL") && !name.consumeInteger(10, length) && name.size() == length) {
      variable.setName(name.str());
      variable.setExternallyInitialized(true);
    }
  }
}

} // namespace

std::unique_ptr<LLVMContext> makeContext(std::string &problem) {
  auto context = std::make_unique<LLVMContext>();
  context->setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *diagnostic, void *text) {
        raw_string_ostream stream(*static_cast<std::string *>(text));
        if (DiagnosticPrinterRawOStream printer(stream); diagnostic->getSeverity() == DS_Error)
          diagnostic->print(printer);
      },
      &problem);
  return context;
}

std::unique_ptr<Module> parseBitcode(const std::string &bitcode, LLVMContext &context) {
  Expected<std::unique_ptr<Module>> module = parseBitcodeFile({bitcode, "device code"}, context);
  if (!module)
    throw std::runtime_error("cannot read device code: " + toString(module.takeError()));
  return std::move(*module);
}

void applyOptions(Module &module, const Request &request) {
  const DeviceOptions &options = request.device;
  if (request.dialect == Dialect::Hip)
    adoptHipPrintf(module, options.bufferedPrintf);
  relaxMath(module, {options.fastFunctions, options.approximateDivision, options.approximateSquareRoot});
  for (Function &function : module)
    if (options.flushing == DeviceOptions::Always && !function.empty())
      function.addFnAttr(flushDenormalsAttribute);
  if (options.sourceLines)
    module.addModuleFlag(Module::Max, keepSourceLinesFlag, 1);
}

std::string makeFatBinary(const Request &request, Module &module, const std::string &name) {
  Lowering lowering{.libraryFolder = prefix() + "/lib/chip", .includeFolder = prefix() + "/include"};
  if (request.dialect == Dialect::Cuda && request.sides == Sides::Device)
    exposeStaticVariables(module);
  lowerModule(module, lowering);
  if (!request.quiet)
    for (const std::string &warning : lowering.warnings)
      errs() << warning << "\n";
  Bytes spirv = storeSpirv(module);
  if (request.keepFiles) {
    SmallString<128> path(request.keepFolder);
    sys::path::append(path, sys::path::stem(name) + ".spv");
    writeFile(path.str().str(), [&](raw_ostream &file) { file << toStringRef(spirv); });
  }
  return toStringRef(writeFatBinary(lowering.manifest, spirv)).str();
}

std::string disassemble(const std::string &fatBinary) {
  FatBinary image = readFatBinary(arrayRefFromStringRef(fatBinary));
  std::string text;
  raw_string_ostream stream(text);
  for (const KernelInfo &kernel : image.manifest.kernels) {
    stream << "; kernel " << kernel.name << ": parameters";
    for (Parameter parameter : kernel.parameters)
      stream << " " << parameter.offset << "+" << parameter.size;
    stream << ", shared " << kernel.staticSharedBytes << ", bounds " << kernel.maxThreadsPerBlock
           << (kernel.writesRecords ? ", records" : "") << (kernel.usesHeap ? ", heap" : "")
           << (kernel.unsupported.empty() ? "" : ", ") << kernel.unsupported << "\n";
  }
  for (const VariableInfo &variable : image.manifest.variables)
    stream << "; variable " << variable.name << ": " << variable.offset << "+" << variable.size << "\n";
  for (const Initializer &initializer : image.manifest.segment.initializers)
    stream << "; initializer " << initializer.offset << ": " << toHex(initializer.bytes) << "\n";
  for (Relocation relocation : image.manifest.segment.relocations)
    stream << "; relocation " << relocation.offset << " -> " << relocation.target << "\n";
  LLVMContext context;
  stream << *loadSpirv(image.spirv, context);
  return text;
}

} // namespace chip::driver
