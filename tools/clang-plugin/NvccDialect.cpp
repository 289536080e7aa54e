// Makes Clang's front end take source that nvcc takes.
#include "Declarations.h"
#include "Respeller.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace chip {
namespace {

class Consumer : public SemaConsumer {
public:
  explicit Consumer(Preprocessor &preprocessor)
      : preprocessor(preprocessor), respeller(preprocessor, [this] { return declarations->inDeviceFunction(); }) {}

  void InitializeSema(Sema &sema) override {
    declarations = watchDeclarations(sema);
    preprocessor.setPreprocessToken(false);
    preprocessor.setTokenWatcher([this](const Token &token) {
      declarations->setActive(token.isNot(tok::eof));
      // The watcher is given the very token that the parser is about to get.
      respeller.respell(const_cast<Token &>(token));
    });
  }

  bool HandleTopLevelDecl(DeclGroupRef) override {
    declarations->allowChildLaunches();
    return true;
  }

  void ForgetSema() override { preprocessor.setTokenWatcher(nullptr); }

private:
  Preprocessor &preprocessor;
  Respeller respeller;
  std::unique_ptr<DeclarationWatch> declarations;
};

struct Action : PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    return std::make_unique<Consumer>(compiler.getPreprocessor());
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return CmdlineBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> registration("chip-nvcc-dialect", "take what nvcc takes");

} // namespace
} // namespace chip
