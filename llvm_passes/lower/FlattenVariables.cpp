#include "lower/Passes.h"
#include "support/Target.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace chip {
namespace {

constexpr unsigned constantSpace = 4;

void flatten(GlobalVariable &old) {
  auto *flat = new GlobalVariable(*old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
                                  old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                                  GlobalValue::NotThreadLocal, FlatSpace);
  flat->copyAttributesFrom(&old);
  flat->takeName(&old);
  // The value of a const variable may be folded. That of a __constant__ one only stays the same during a kernel.
  if (old.isConstant() && old.hasInitializer() && !old.getInitializer()->isNullValue())
    flat->setExternallyInitialized(false);
  if (old.getAddressSpace() == constantSpace)
    flat->setConstant(true);
  old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(flat, old.getType()));
  old.eraseFromParent();
}

} // namespace

void flattenVariables(Module &module) {
  SmallVector<GlobalVariable *> dynamic;
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (variable.getAddressSpace() == SharedSpace && variable.isDeclaration())
      dynamic.push_back(&variable);
    else if (variable.getAddressSpace() != SharedSpace && variable.getAddressSpace() != FlatSpace)
      flatten(variable);

  auto *shared =
      new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                         GlobalValue::ExternalLinkage, nullptr, "", nullptr, GlobalValue::NotThreadLocal, SharedSpace);
  Align alignment(16);
  for (GlobalVariable *variable : dynamic) {
    alignment = std::max(alignment, variable->getAlign().valueOrOne());
    variable->replaceAllUsesWith(shared);
    variable->eraseFromParent();
  }
  shared->setName("__chip_dynamic_shared");
  shared->setAlignment(alignment);
}

} // namespace chip
