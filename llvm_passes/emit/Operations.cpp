// Atomics, barriers, subgroup operations, work-item indices and math.
#include "chip/builtins.h"
#include "emit/Body.h"
#include "emit/Emit.h"
#include "spirv/AddressSpaces.h"
#include "support/Builtins.h"
#include "support/DriverBuiltins.h"

#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;

std::optional<uint32_t> chip::openclInstruction(Intrinsic::ID intrinsic) {
  switch (intrinsic) {
  case Intrinsic::fabs: return OpenCLLIB::Fabs;
  case Intrinsic::fma: return OpenCLLIB::Fma;
  case Intrinsic::sqrt: return OpenCLLIB::Sqrt;
  case Intrinsic::floor: return OpenCLLIB::Floor;
  case Intrinsic::ceil: return OpenCLLIB::Ceil;
  case Intrinsic::trunc: return OpenCLLIB::Trunc;
  case Intrinsic::rint: return OpenCLLIB::Rint;
  case Intrinsic::round: return OpenCLLIB::Round;
  case Intrinsic::copysign: return OpenCLLIB::Copysign;
  case Intrinsic::minnum: return OpenCLLIB::Fmin;
  case Intrinsic::maxnum: return OpenCLLIB::Fmax;
  case Intrinsic::ctlz: return OpenCLLIB::Clz;
  case Intrinsic::cttz: return OpenCLLIB::Ctz;
  case Intrinsic::ctpop: return OpenCLLIB::Popcount;
  default: return std::nullopt;
  }
}

namespace chip::emit {
namespace {

constexpr uint32_t allMemory = uint32_t{spv::MemorySemanticsSequentiallyConsistentMask} |
                               spv::MemorySemanticsWorkgroupMemoryMask | spv::MemorySemanticsCrossWorkgroupMemoryMask;

spv::Op opcodeOf(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add: return spv::OpAtomicIAdd;
  case AtomicRMWInst::Sub: return spv::OpAtomicISub;
  case AtomicRMWInst::And: return spv::OpAtomicAnd;
  case AtomicRMWInst::Or: return spv::OpAtomicOr;
  case AtomicRMWInst::Xor: return spv::OpAtomicXor;
  case AtomicRMWInst::Min: return spv::OpAtomicSMin;
  case AtomicRMWInst::Max: return spv::OpAtomicSMax;
  case AtomicRMWInst::UMin: return spv::OpAtomicUMin;
  case AtomicRMWInst::UMax: return spv::OpAtomicUMax;
  case AtomicRMWInst::FAdd: return spv::OpAtomicFAddEXT;
  default: return spv::OpAtomicExchange;
  }
}

} // namespace

void Body::writeAtomic(Instruction &atomic) {
  bool stores = isa<StoreInst>(atomic);
  Value *pointer = atomic.getOperand(stores);
  Type *type = isa<LoadInst>(atomic) ? atomic.getType() : atomic.getOperand(!stores)->getType();
  if (type->getPrimitiveSizeInBits() == 64)
    module.use(spv::CapabilityInt64Atomics);
  if (type->isFloatingPointTy())
    module.use(type->isFloatTy() ? spv::CapabilityAtomicFloat32AddEXT : spv::CapabilityAtomicFloat64AddEXT,
               floatAtomicsExtension);
  bool shared = pointer->getType()->getPointerAddressSpace() == SpirLocal;
  Id relaxed = module.number(spv::MemorySemanticsMaskNone);
  Words operands{pointerTo(type, pointer), module.number(shared ? spv::ScopeWorkgroup : spv::ScopeDevice), relaxed};

  if (isa<LoadInst>(atomic)) {
    add(spv::OpAtomicLoad, operands, atomic);
  } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
    Id expected = id(swap->getCompareOperand());
    operands.append({relaxed, id(swap->getNewValOperand()), expected});
    Id old = add(spv::OpAtomicCompareExchange, module.type(type), operands);
    Id equal = add(spv::OpIEqual, module.type(Type::getInt1Ty(type->getContext())), {old, expected});
    Id half = add(spv::OpCompositeInsert, module.type(swap->getType()),
                  {old, id(Constant::getNullValue(swap->getType())), 0});
    add(spv::OpCompositeInsert, {equal, half, 1}, atomic);
  } else {
    operands.push_back(id(atomic.getOperand(!stores)));
    if (stores)
      addVoid(spv::OpAtomicStore, operands);
    else
      add(opcodeOf(cast<AtomicRMWInst>(atomic).getOperation()), operands, atomic);
  }
}

void Body::writeIndex(CallInst &call, spv::BuiltIn which, const char *name) {
  Type *size = Type::getInt64Ty(call.getContext()), *sizes = FixedVectorType::get(size, 3);
  Id all = add(spv::OpLoad, module.type(sizes), {module.builtIn(which, name, sizes)});
  add(spv::OpUConvert, {add(spv::OpCompositeExtract, module.type(size), {all, constantArgument(call, 0)})}, call);
}

Id Body::subgroupIndex(spv::BuiltIn which, const char *name, Value *result) {
  Type *word = Type::getInt32Ty(function.getContext());
  return add(spv::OpLoad, module.type(word), {module.builtIn(which, name, word)}, result);
}

void Body::writeShuffle(CallInst &call) {
  Words operands = ids(call.args());
  if (module.hasVersion(3)) {
    module.use(spv::CapabilityGroupNonUniformShuffle);
    operands.insert(operands.begin(), module.number(spv::ScopeSubgroup));
  } else {
    module.use(spv::CapabilitySubgroupShuffleINTEL, "SPV_INTEL_subgroups");
  }
  add(module.hasVersion(3) ? spv::OpGroupNonUniformShuffle : spv::OpSubgroupShuffleINTEL, operands, call);
}

void Body::writeBallot(CallInst &call) {
  Id word = module.type(call.getType()), zero = module.number(0), scope = module.number(spv::ScopeSubgroup);
  Id vote = add(spv::OpINotEqual, module.type(Type::getInt1Ty(call.getContext())), {id(call.getArgOperand(0)), zero});
  if (module.hasVersion(3)) {
    module.use(spv::CapabilityGroupNonUniformBallot);
    Id masks = add(spv::OpGroupNonUniformBallot, module.type(FixedVectorType::get(call.getType(), 4)), {scope, vote});
    add(spv::OpCompositeExtract, {masks, 0}, call);
    return;
  }
  module.use(spv::CapabilityGroups);
  Id lane = subgroupIndex(spv::BuiltInSubgroupLocalInvocationId, "SubgroupLocalInvocationId");
  Id bit = add(spv::OpSelect, word, {vote, add(spv::OpShiftLeftLogical, word, {module.number(1), lane}), zero});
  add(spv::OpGroupIAdd, {scope, spv::GroupOperationReduce, bit}, call);
}

bool Body::writeBuiltin(CallInst &call, StringRef name) {
  if (name.starts_with("__chip_subgroup_"))
    module.requireSubgroups();
  if (name == driver::localId || name == "__chip_thread_idx") {
    writeIndex(call, spv::BuiltInLocalInvocationId, "LocalInvocationId");
  } else if (name == driver::groupId || name == "__chip_block_idx") {
    writeIndex(call, spv::BuiltInWorkgroupId, "WorkgroupId");
  } else if (name == driver::localSize) {
    writeIndex(call, spv::BuiltInWorkgroupSize, "WorkgroupSize");
  } else if (name == driver::groupBarrier || name == driver::subgroupBarrier) {
    Id scope = module.number(name == driver::groupBarrier ? spv::ScopeWorkgroup : spv::ScopeSubgroup);
    addVoid(spv::OpControlBarrier, {scope, scope, module.number(allMemory)});
  } else if (name == "__chip_fence") {
    auto *scope = dyn_cast<ConstantInt>(call.getArgOperand(0));
    bool block = scope && scope->equalsInt(__CHIP_SCOPE_BLOCK);
    addVoid(spv::OpMemoryBarrier,
            {module.number(block ? spv::ScopeWorkgroup : spv::ScopeDevice), module.number(allMemory)});
  } else if (name == driver::subgroupId) {
    subgroupIndex(spv::BuiltInSubgroupId, "SubgroupId", &call);
  } else if (name == driver::subgroupLane) {
    subgroupIndex(spv::BuiltInSubgroupLocalInvocationId, "SubgroupLocalInvocationId", &call);
  } else if (name == driver::subgroupShuffle) {
    writeShuffle(call);
  } else if (name == driver::subgroupBallot) {
    writeBallot(call);
  } else if (name == "__chip_clock") {
    module.use(spv::CapabilityShaderClockKHR, clockExtension);
    add(spv::OpReadClockKHR, {module.number(spv::ScopeSubgroup)}, call);
  } else {
    return false;
  }
  return true;
}

void Body::writeCall(CallInst &call) {
  Function &callee = *call.getCalledFunction();
  StringRef name = callee.getName();
  if (callee.isDeclaration() && writeBuiltin(call, name))
    return;
  Words operands = ids(call.args());
  std::optional<uint32_t> instruction;
  if (name.consume_front(openclPrefix))
    name.consumeInteger(10, instruction.emplace());
  else if (!takesIntrinsics(module.target.capabilities))
    instruction = openclInstruction(callee.getIntrinsicID());
  if (instruction) {
    if (is_contained({Intrinsic::ctlz, Intrinsic::cttz}, callee.getIntrinsicID()))
      operands.pop_back();
    operands.insert(operands.begin(), {module.openclSet, *instruction});
  } else {
    operands.insert(operands.begin(), module.function(callee));
  }
  add(instruction ? spv::OpExtInst : spv::OpFunctionCall, operands, call);
}

} // namespace chip::emit
