#include "extract/KernelForm.h"
#include "support/Builtins.h"
#include "support/LaunchInfo.h"
#include "support/Rewrite.h"
#include "support/SpaceAnalysis.h"

using namespace llvm;

namespace chip {
namespace {

/// The values of __chip_space.
enum Answer { Global, Shared, Local };

/// Comparing addresses works however a device represents flat pointers.
Value *pointsInto(IRBuilder<> &builder, Value *pointer, Value *object, uint64_t bytes) {
  Value *start = builder.CreateAddrSpaceCast(object, pointer->getType());
  return builder.CreateICmpULT(builder.CreatePtrDiff(builder.getInt8Ty(), pointer, start), builder.getInt64(bytes));
}

} // namespace

void resolveSpaceQueries(Module &module, Target &target) {
  SmallVector<CallInst *> queries = callsOf(module, "__chip_space_of");
  if (queries.empty())
    return;
  SpaceAnalysis analysis(module);
  const DataLayout &layout = module.getDataLayout();
  for (CallInst *query : queries) {
    IRBuilder<> builder(query);
    Value *pointer = query->getArgOperand(0);
    unsigned spaces = analysis.spacesOf(pointer);
    Value *answer = builder.getInt32(spaces == InShared ? Shared : spaces == InPrivate ? Local : Global);
    if (!isPowerOf2_32(spaces)) {
      if (target.capabilities.mode == ExecutionMode::Ptx)
        continue;
      for (GlobalVariable &variable : module.globals())
        if (spaces & InShared && variable.getAddressSpace() == SharedSpace)
          answer = builder.CreateSelect(
              pointsInto(builder, pointer, &variable, layout.getTypeAllocSize(variable.getValueType())),
              builder.getInt32(Shared), answer);
      for (Instruction &instruction : entryPoint(module).getEntryBlock())
        if (auto *local = dyn_cast<AllocaInst>(&instruction); local && spaces & InPrivate && local->isStaticAlloca())
          answer = builder.CreateSelect(pointsInto(builder, pointer, local, *local->getAllocationSize(layout)),
                                        builder.getInt32(Local), answer);
    }
    query->replaceAllUsesWith(answer);
    query->eraseFromParent();
  }
}

} // namespace chip
