#include "extract/KernelForm.h"
#include "image/DeviceAbi.h"
#include "support/Builtins.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/IR/DebugInfo.h>

using namespace llvm;

namespace chip {
namespace {

constexpr Align blockAlignment = Align::Of<uint64_t>();

Function *createEntryPoint(Module &module, uint32_t parameterBytes) {
  LLVMContext &context = module.getContext();
  uint64_t words = (abi::launchInfoOffset(parameterBytes) + sizeof(abi::LaunchInfo)) / sizeof(uint64_t);
  Type *block = StructType::create({ArrayType::get(Type::getInt64Ty(context), words)}, "Parameters");
  auto *type = FunctionType::get(Type::getVoidTy(context), {PointerType::get(context, FlatSpace)}, false);
  Function *entry = Function::Create(type, GlobalValue::ExternalLinkage, abi::entryPoint, module);
  entry->setCallingConv(CallingConv::SPIR_KERNEL);
  entry->setConvergent();
  entry->setDoesNotThrow();
  entry->getArg(0)->setName("parameters");
  entry->addParamAttrs(0, AttrBuilder(context)
                              .addByValAttr(block)
                              .addAlignmentAttr(blockAlignment)
                              .addAttribute(Attribute::NoAlias)
                              .addAttribute(Attribute::ReadOnly));
  return entry;
}

Value *loadArgument(IRBuilder<> &builder, Argument &argument, const Parameter &parameter) {
  Value *block = builder.GetInsertBlock()->getParent()->getArg(0);
  Value *address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, parameter.offset);
  Align alignment = commonAlignment(blockAlignment, parameter.offset);
  if (argument.getType()->isIntegerTy(1))
    return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), address));
  if (!argument.hasByValAttr())
    return builder.CreateAlignedLoad(argument.getType(), address, alignment);

  // Later passes remove this copy unless the kernel writes to it.
  AllocaInst *copy = builder.CreateAlloca(argument.getParamByValType());
  copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
  builder.CreateMemCpy(copy, copy->getAlign(), address, alignment, parameter.size);
  argument.removeAttr(Attribute::ByVal);
  return copy;
}

} // namespace

void wrapKernel(Module &module, Target &target) {
  Function *kernel = module.getFunction(target.kernel.name);
  if (!kernel || kernel->isDeclaration() || kernel->arg_size() != target.kernel.parameters.size())
    throw std::runtime_error("the code object's SPIR-V does not match its manifest");
  StripDebugInfo(module);
  for (GlobalObject &object : module.global_objects())
    if (!object.isDeclaration()) {
      object.setLinkage(GlobalValue::InternalLinkage);
      object.setComdat(nullptr);
    }
  while (!module.named_metadata_empty())
    module.eraseNamedMetadata(&*module.named_metadata_begin());
  kernel->setName("source_kernel");
  kernel->setCallingConv(CallingConv::C);

  IRBuilder<> builder(
      BasicBlock::Create(module.getContext(), "", createEntryPoint(module, target.kernel.parameterBytes)));
  if (Attribute flushing = kernel->getFnAttribute("denormal-fp-math-f32"); flushing.isValid())
    builder.GetInsertBlock()->getParent()->addFnAttr(flushing);
  SmallVector<Value *> arguments;
  for (auto [argument, parameter] : zip(kernel->args(), target.kernel.parameters)) {
    arguments.push_back(loadArgument(builder, argument, parameter));
    if (argument.hasNoAliasAttr() && isa<LoadInst>(arguments.back()))
      target.restrictedPointers.push_back(parameter.offset);
  }
  builder.CreateCall(kernel, arguments);
  builder.CreateRetVoid();

  // `noalias` would let accesses cross barriers and atomics. specializePointers says what remains true of it.
  for (Function &function : module)
    if (!function.isDeclaration() && function.getName() != abi::entryPoint)
      for (Argument &argument : function.args())
        argument.removeAttr(Attribute::NoAlias);
  replaceCalls(module, "llvm.trap",
               [](IRBuilder<> &at, CallInst &) { return createCall(at, "__chip_trap", at.getVoidTy()); });
  runPipeline(module, "globaldce");
}

} // namespace chip
