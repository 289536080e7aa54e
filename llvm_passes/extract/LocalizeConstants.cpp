// The bitcode libraries may have tables, and some drivers take no program-scope variable.
#include "extract/KernelForm.h"
#include "support/Constants.h"
#include "support/LaunchInfo.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace chip {

void localizeConstants(Module &module, Target &target) {
  auto isTable = [](GlobalVariable &variable) {
    return variable.getAddressSpace() != SharedSpace && variable.isConstant() && variable.hasInitializer();
  };
  if (target.capabilities.mode == ExecutionMode::Ptx || none_of(module.globals(), isTable))
    return;
  expandConstantExpressions(module);
  Function &kernel = entryPoint(module);
  DominatorTree dominators(kernel);
  const DataLayout &layout = module.getDataLayout();
  for (GlobalVariable &table : make_early_inc_range(make_filter_range(module.globals(), isTable))) {
    // Filling it as late as possible spares the threads that never look.
    Instruction *place = nullptr;
    for (Use &use : table.uses()) {
      auto *phi = dyn_cast<PHINode>(use.getUser());
      Instruction *user = phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
      place = place ? dominators.findNearestCommonDominator(place, user) : user;
    }
    if (!place)
      continue;
    IRBuilder<> builder(&kernel.getEntryBlock().front());
    uint64_t words = divideCeil(layout.getTypeAllocSize(table.getValueType()), sizeof(uint32_t));
    AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt32Ty(), words));
    copy->setAlignment(std::max(layout.getPreferredAlign(&table), copy->getAlign()));
    builder.SetInsertPoint(place);
    for (uint64_t word = 0; word < words; word++)
      builder.CreateStore(
          ConstantFoldLoadFromConst(table.getInitializer(), builder.getInt32Ty(), APInt(64, 4 * word), layout),
          builder.CreateConstInBoundsGEP1_64(builder.getInt32Ty(), copy, word));
    table.replaceAllUsesWith(builder.CreateAddrSpaceCast(copy, table.getType()));
    table.eraseFromParent();
  }
}

} // namespace chip
