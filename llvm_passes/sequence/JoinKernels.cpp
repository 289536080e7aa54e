#include "sequence/JoinKernels.h"

#include "block/BlockMode.h"
#include "chip/builtins.h"
#include "image/DeviceAbi.h"
#include "image/SequenceAbi.h"
#include "simt/Kernel.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"
#include "support/Target.h"

#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace chip {
namespace {

using abi::SequenceHeader;
using abi::SequenceTask;

/// The joint kernel has all of the members' frames at once, on a driver's threads.
constexpr uint64_t maxStackBytes = 512 << 10;

std::string memberName(size_t index) { return "chip_member_" + std::to_string(index); }

uint64_t stackBytes(const Module &module) {
  uint64_t bytes = 0;
  for (const Function &function : module)
    for (const BasicBlock &block : function)
      for (const Instruction &instruction : block)
        if (const auto *variable = dyn_cast<AllocaInst>(&instruction))
          bytes += variable->getAllocationSize(module.getDataLayout()).value_or(TypeSize::getFixed(maxStackBytes));
  return bytes;
}

/// Turns the entry point into `void name(i64 parameters, i32 x, i32 y, i32 z)`, which runs that work-group.
void demoteEntryPoint(Module &module, const std::string &name) {
  Function &entry = *module.getFunction(abi::entryPoint);
  IRBuilder<> types(module.getContext());
  Type *word = types.getInt32Ty();
  Function *member =
      Function::Create(FunctionType::get(types.getVoidTy(), {types.getInt64Ty(), word, word, word}, false),
                       GlobalValue::ExternalLinkage, name, module);
  member->addFnAttrs(AttrBuilder(module.getContext(), entry.getAttributes().getFnAttrs()));
  member->splice(member->end(), &entry);
  entry.getArg(0)->replaceAllUsesWith(member->getArg(0));
  entry.eraseFromParent();
  for (const char *builtin : {driver::groupId, "__chip_block_idx"})
    replaceCalls(module, builtin,
                 [&](IRBuilder<> &, CallInst &call) { return member->getArg(1 + constantArgument(call, 0)); });
  replaceCalls(module, driver::localId, [](IRBuilder<> &builder, CallInst &) { return builder.getInt32(0); });
}

class WorkerWriter {
public:
  explicit WorkerWriter(Module &module) : module(module), builder(module.getContext()) {}

  void write(ArrayRef<Function *> members) {
    kernel = Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getInt64Ty()}, false),
                              GlobalValue::ExternalLinkage, abi::entryPoint, module);
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    kernel->addFnAttrs(AttrBuilder(module.getContext(), members[0]->getAttributes().getFnAttrs()));
    builder.SetInsertPoint(newBlock());
    Value *header = kernel->getArg(0);
    Value *tasks = load(header, offsetof(SequenceHeader, tasks));
    Value *drawn = field(header, offsetof(SequenceHeader, drawn)),
          *done = field(header, offsetof(SequenceHeader, done));

    BasicBlock *draw = enterNewBlock(), *work = newBlock(), *leave = newBlock();
    Value *index = increment(drawn);
    builder.CreateCondBr(builder.CreateICmpULT(index, tasks), work, leave);

    builder.SetInsertPoint(work);
    Value *offset =
        builder.CreateMul(builder.CreateZExt(index, builder.getInt64Ty()), builder.getInt64(sizeof(SequenceTask)));
    Value *task = builder.CreateAdd(builder.CreateAdd(header, builder.getInt64(sizeof(SequenceHeader))), offset);
    awaitCount(done, load(task, offsetof(SequenceTask, earlierTasks)));
    fence();
    runGroups(task, members);
    fence();
    increment(done);
    builder.CreateBr(draw);

    // Each worker draws one number past the tasks.
    builder.SetInsertPoint(leave);
    Value *numbers = builder.CreateAdd(tasks, load(header, offsetof(SequenceHeader, workers)));
    BasicBlock *reset = newBlock(), *end = newBlock();
    builder.CreateCondBr(builder.CreateICmpEQ(builder.CreateAdd(index, builder.getInt32(1)), numbers), reset, end);
    builder.SetInsertPoint(reset);
    for (Value *counter : {drawn, done})
      builder.CreateStore(builder.getInt32(0), counter);
    builder.CreateBr(end);
    ReturnInst::Create(module.getContext(), end);
    runInFirstItem(*kernel);
  }

private:
  BasicBlock *newBlock() { return BasicBlock::Create(builder.getContext(), "", kernel); }

  BasicBlock *enterNewBlock() {
    BasicBlock *block = newBlock();
    builder.CreateBr(block);
    builder.SetInsertPoint(block);
    return block;
  }

  /// Repeats `loop` while `condition` holds, and goes on after it.
  void repeatWhile(Value *condition, BasicBlock *loop) {
    BasicBlock *after = newBlock();
    builder.CreateCondBr(condition, loop, after);
    builder.SetInsertPoint(after);
  }

  Value *field(Value *address, size_t offset) {
    return builder.CreateIntToPtr(builder.CreateAdd(address, builder.getInt64(offset)), builder.getPtrTy(GlobalSpace));
  }

  Value *load(Value *address, size_t offset) {
    return builder.CreateLoad(builder.getInt32Ty(), field(address, offset));
  }

  Value *increment(Value *counter) {
    return builder.CreateAtomicRMW(AtomicRMWInst::Add, counter, builder.getInt32(1), {}, AtomicOrdering::Monotonic);
  }

  void fence() { createCall(builder, "__chip_fence", builder.getVoidTy(), {builder.getInt32(__CHIP_SCOPE_DEVICE)}); }

  void awaitCount(Value *counter, Value *count) {
    BasicBlock *poll = enterNewBlock();
    LoadInst *seen = builder.CreateLoad(builder.getInt32Ty(), counter);
    seen->setAtomic(AtomicOrdering::Monotonic);
    repeatWhile(builder.CreateICmpULT(seen, count), poll);
  }

  void runGroups(Value *task, ArrayRef<Function *> members) {
    Value *parameters = builder.CreateLoad(builder.getInt64Ty(), field(task, offsetof(SequenceTask, parameters)));
    Value *which = load(task, offsetof(SequenceTask, kernel));
    Value *first = load(task, offsetof(SequenceTask, firstGroup)), *end = load(task, offsetof(SequenceTask, endGroup));
    Value *width = load(task, offsetof(SequenceTask, groupsX)), *height = load(task, offsetof(SequenceTask, groupsY));

    BasicBlock *before = builder.GetInsertBlock(), *loop = enterNewBlock();
    PHINode *group = builder.CreatePHI(builder.getInt32Ty(), 2);
    Value *row = builder.CreateUDiv(group, width);
    Value *arguments[] = {parameters, builder.CreateURem(group, width), builder.CreateURem(row, height),
                          builder.CreateUDiv(row, height)};
    BasicBlock *next = newBlock();
    SwitchInst *choice = builder.CreateSwitch(which, next);
    for (auto [index, member] : enumerate(members)) {
      builder.SetInsertPoint(newBlock());
      choice->addCase(builder.getInt32(index), builder.GetInsertBlock());
      builder.CreateCall(member, arguments);
      builder.CreateBr(next);
    }
    next->moveAfter(builder.GetInsertBlock());
    builder.SetInsertPoint(next);
    Value *following = builder.CreateAdd(group, builder.getInt32(1));
    group->addIncoming(first, before);
    group->addIncoming(following, next);
    repeatWhile(builder.CreateICmpULT(following, end), loop);
  }

  Module &module;
  IRBuilder<> builder;
  Function *kernel = nullptr;
};

} // namespace

std::unique_ptr<Module> joinKernels(std::vector<std::unique_ptr<Module>> kernels) {
  for (auto [index, kernel] : enumerate(kernels))
    demoteEntryPoint(*kernel, memberName(index));
  std::unique_ptr<Module> joined = std::move(kernels[0]);
  for (std::unique_ptr<Module> &kernel : drop_begin(kernels))
    if (Linker::linkModules(*joined, std::move(kernel)))
      throw Unsupported("the kernels cannot be linked");
  if (stackBytes(*joined) > maxStackBytes)
    throw Unsupported("together the kernels need too large a stack");

  SmallVector<Function *> members;
  while (Function *member = joined->getFunction(memberName(members.size()))) {
    member->setLinkage(GlobalValue::InternalLinkage);
    members.push_back(member);
    if (member->getDenormalMode(APFloat::IEEEsingle()) != members[0]->getDenormalMode(APFloat::IEEEsingle()))
      throw Unsupported("the kernels treat subnormal numbers differently");
  }
  WorkerWriter(*joined).write(members);
  // Intel's CPU runtime can crash after inlining them itself.
  inlineAndErase(members);
  return joined;
}

} // namespace chip
