// Clang defers some errors in a lambda until the lambda is emitted. But such an error also spoils the instantiation
// around the lambda, so that it never is. That function would be left out without a word, or crash the code generator.
#include <clang/AST/ASTLambda.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace chip {
namespace {

class Consumer : public SemaConsumer {
public:
  void InitializeSema(Sema &current) override { sema = &current; }

  void HandleTranslationUnit(ASTContext &) override {
    DiagnosticsEngine &engine = sema->getDiagnostics();
    if (engine.hasErrorOccurred())
      return;
    for (const auto &[function, diagnostics] : sema->DeviceDeferredDiags)
      if (isLambdaCallOperator(function) && isInDroppedFunction(*function))
        for (const auto &[place, diagnostic] : diagnostics)
          diagnostic.Emit(engine.Report(place, diagnostic.getDiagID()));
  }

private:
  /// Only a function of this side alone is sure to be missed.
  bool isInDroppedFunction(const FunctionDecl &lambda) const {
    for (const DeclContext *context = lambda.getParent(); context; context = context->getParent())
      if (const auto *function = dyn_cast<FunctionDecl>(context); function && !isLambdaCallOperator(function)) {
        bool isKernel = function->hasAttr<CUDAGlobalAttr>(), onDevice = isKernel || function->hasAttr<CUDADeviceAttr>();
        return (cast<Decl>(lambda.getParent())->isInvalidDecl() || function->isInvalidDecl()) &&
               (sema->getLangOpts().CUDAIsDevice ? isKernel : !onDevice);
      }
    return false;
  }

  Sema *sema = nullptr;
};

struct Action : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<Consumer>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> registration("chip-lost-errors", "report errors that drop a function");

} // namespace
} // namespace chip
