#include "support/Library.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <llvm/ADT/StringSet.h>

#include <stdexcept>

using namespace llvm;

namespace chip {

bool linkLibrary(Module &module, const std::string &path) {
  SMDiagnostic problem;
  std::unique_ptr<Module> library = getLazyIRFileModule(path, problem, module.getContext());
  if (!library)
    throw std::runtime_error("cannot read " + path + ": " + problem.getMessage().str());
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  // What the library was compiled for says nothing of this target, and would block inlining.
  for (Function &function : *library)
    for (const char *attribute : {"target-cpu", "target-features", "no-builtins"})
      function.removeFnAttr(attribute);

  bool needed = false;
  auto internalize = [&](Module &linked, const StringSet<> &names) {
    for (const auto &name : names) {
      GlobalValue *value = linked.getNamedValue(name.getKey());
      if (!value || value->isDeclaration())
        continue;
      needed = true;
      value->setLinkage(GlobalValue::InternalLinkage);
      if (auto *object = dyn_cast<GlobalObject>(value))
        object->setComdat(nullptr);
    }
  };
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize))
    throw std::runtime_error("cannot link " + path);
  return needed;
}

} // namespace chip
