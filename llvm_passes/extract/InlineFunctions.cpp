// Everything is inlined, unless the kernel would grow so large that compiling it took minutes.
#include "extract/KernelForm.h"
#include "legalize/Legalize.h"
#include "support/LaunchInfo.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace chip {
namespace {

constexpr uint64_t instructionBudget = 30'000;
/// Tried in turn until the kernel fits: functions of more instructions than this stay functions.
constexpr uint64_t sizeLimits[] = {instructionBudget, 2000, 500, 150, 40};

bool usesGlobal(const Value *value) {
  const auto *expression = dyn_cast<ConstantExpr>(value);
  return isa<GlobalVariable>(value) || (expression && any_of(expression->operands(), usesGlobal));
}

bool holdsOddInteger(Type *type) { return isOddInteger(type) || any_of(type->subtypes(), holdsOddInteger); }

/// Drivers cannot be relied on to pass these between functions.
bool hasPlainSignature(const Function &function) {
  return !holdsOddInteger(function.getFunctionType()) && !function.getAttributes().hasAttrSomewhere(Attribute::ByVal);
}

class Inliner {
public:
  explicit Inliner(Function &kernel) : kernel(kernel) { visit(kernel); }

  void choose() {
    for (uint64_t limit : sizeLimits)
      if (plan(limit) <= instructionBudget)
        break;
    for (auto &[function, node] : nodes) {
      for (Attribute::AttrKind kind : {Attribute::OptimizeNone, Attribute::NoInline, Attribute::AlwaysInline})
        function->removeFnAttr(kind);
      for (const char *name : {"target-cpu", "target-features"})
        function->removeFnAttr(name);
      function->addFnAttr("no-jump-tables", "true");
      if (function != &kernel)
        function->addFnAttr(node.kept ? Attribute::NoInline : Attribute::AlwaysInline);
    }
  }

private:
  struct Node {
    std::vector<Function *> calls;
    /// Uses a builtin, an atomic or a variable, which passes look for in the kernel alone.
    bool pinned = false;
    bool kept = false;
    uint64_t size = 0;
  };

  /// Callees come before their callers in `nodes`.
  bool visit(Function &function) {
    if (auto *found = nodes.find(&function); found != nodes.end())
      return found->second.pinned;
    Node node;
    for (Instruction &instruction : instructions(function)) {
      node.pinned |= any_of(instruction.operands(), usesGlobal) || instruction.isAtomic() || instruction.isVolatile();
      auto *call = dyn_cast<CallInst>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (callee && callee->isDeclaration()) {
        node.pinned |= callee->getName().starts_with("__chip_");
      } else if (callee) {
        call->removeFnAttr(Attribute::NoInline);
        node.pinned |= visit(*callee);
        node.calls.push_back(callee);
      }
    }
    return nodes.insert({&function, std::move(node)}).first->second.pinned;
  }

  /// Returns the number of instructions that would remain.
  uint64_t plan(uint64_t limit) {
    uint64_t total = 0;
    for (auto &[function, node] : nodes) {
      node.size = function->getInstructionCount();
      for (Function *callee : node.calls)
        node.size = SaturatingAdd(node.size, nodes[callee].kept ? 0 : nodes[callee].size);
      node.kept = !node.pinned && node.size > limit && !function->hasOneUse() && hasPlainSignature(*function);
      if (node.kept || function == &kernel)
        total = SaturatingAdd(total, node.size);
    }
    return total;
  }

  Function &kernel;
  MapVector<Function *, Node> nodes;
};

} // namespace

void inlineFunctions(Module &module, Target &) {
  Inliner(entryPoint(module)).choose();
  runPipeline(module, "always-inline,globaldce");
}

} // namespace chip
