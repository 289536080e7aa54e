#include "lower/Passes.h"
#include "support/Builtins.h"

using namespace llvm;

namespace chip {
namespace {

struct Forward {
  const char *name, *builtin;
  unsigned arguments;
};

constexpr Forward forwards[] = {{"vprintf", "__chip_printf", 2},
                                {"malloc", "__chip_malloc", 1},
                                {"_Znwm", "__chip_malloc", 1},
                                {"_Znam", "__chip_malloc", 1},
                                {"free", "__chip_free", 1},
                                {"_ZdlPv", "__chip_free", 1},
                                {"_ZdaPv", "__chip_free", 1},
                                {"_ZdlPvm", "__chip_free", 1},
                                {"_ZdaPvm", "__chip_free", 1},
                                {"__assert_fail", "__chip_assert_fail", 4},
                                {"__assertfail", "__chip_assert_fail", 4}};

bool aborts(StringRef name) {
  return is_contained({"abort", "__cxa_pure_virtual", "__cxa_deleted_virtual", "_ZSt9terminatev"}, name) ||
         (name.starts_with("_ZSt") && (name.contains("__throw_") || name.contains("__glibcxx_assert_fail")));
}

CallInst *callBuiltin(IRBuilder<> &builder, StringRef name, Type *result, ArrayRef<Value *> arguments) {
  CallInst *call = createCall(builder, name, result, arguments);
  Function *builtin = call->getCalledFunction();
  builtin->setDoesNotThrow();
  if (name == "__chip_trap" || name == "__chip_assert_fail")
    builtin->setDoesNotReturn();
  if (name == "__chip_malloc")
    builtin->setReturnDoesNotAlias();
  return call;
}

/// Gives the declaration a body, so that it also works through a pointer.
void define(Function &function, StringRef builtin, unsigned count, Type *result) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  SmallVector<Value *> arguments(make_pointer_range(function.args()));
  CallInst *call = callBuiltin(builder, builtin, result, ArrayRef(arguments).take_front(count));
  if (call->doesNotReturn())
    builder.CreateUnreachable();
  else
    builder.CreateRet(result->isVoidTy() ? nullptr : call);
  function.setVisibility(GlobalValue::DefaultVisibility);
  function.setLinkage(GlobalValue::InternalLinkage);
  function.addFnAttr(Attribute::AlwaysInline);
}

} // namespace

void lowerRuntimeCalls(Module &module) {
  Type *nothing = Type::getVoidTy(module.getContext());
  for (const Forward &forward : forwards)
    if (Function *function = module.getFunction(forward.name); function && function->empty())
      define(*function, forward.builtin, forward.arguments, function->getReturnType());
  for (Function &function : module)
    if (function.empty() && aborts(function.getName()))
      define(function, "__chip_trap", 0, nothing);
  for (const char *name : {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"})
    replaceCalls(module, name,
                 [&](IRBuilder<> &builder, CallInst &) { return callBuiltin(builder, "__chip_trap", nothing, {}); });
}

} // namespace chip
