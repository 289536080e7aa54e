#include "spirv/Encoding.h"

#include "support/Target.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace chip::stored {
namespace {

struct Row {
  spv::Op op;
  unsigned opcode;
  uint32_t predicate = 0;
  bool onBooleans = false;
};

using I = Instruction;
constexpr Row rows[] = {{spv::OpIAdd, I::Add},
                        {spv::OpISub, I::Sub},
                        {spv::OpIMul, I::Mul},
                        {spv::OpUDiv, I::UDiv},
                        {spv::OpSDiv, I::SDiv},
                        {spv::OpUMod, I::URem},
                        {spv::OpSRem, I::SRem},
                        {spv::OpFAdd, I::FAdd},
                        {spv::OpFSub, I::FSub},
                        {spv::OpFMul, I::FMul},
                        {spv::OpFDiv, I::FDiv},
                        {spv::OpFRem, I::FRem},
                        {spv::OpFNegate, I::FNeg},
                        {spv::OpShiftLeftLogical, I::Shl},
                        {spv::OpShiftRightLogical, I::LShr},
                        {spv::OpShiftRightArithmetic, I::AShr},
                        {spv::OpBitwiseAnd, I::And},
                        {spv::OpBitwiseOr, I::Or},
                        {spv::OpBitwiseXor, I::Xor},
                        {spv::OpLogicalAnd, I::And, 0, true},
                        {spv::OpLogicalOr, I::Or, 0, true},
                        {spv::OpLogicalNotEqual, I::Xor, 0, true},
                        {spv::OpUConvert, I::ZExt},
                        {spv::OpUConvert, I::Trunc},
                        {spv::OpSConvert, I::SExt},
                        {spv::OpFConvert, I::FPExt},
                        {spv::OpFConvert, I::FPTrunc},
                        {spv::OpConvertFToU, I::FPToUI},
                        {spv::OpConvertFToS, I::FPToSI},
                        {spv::OpConvertUToF, I::UIToFP},
                        {spv::OpConvertSToF, I::SIToFP},
                        {spv::OpConvertPtrToU, I::PtrToInt},
                        {spv::OpConvertUToPtr, I::IntToPtr},
                        {spv::OpBitcast, I::BitCast},
                        {spv::OpPtrCastToGeneric, I::AddrSpaceCast},
                        {spv::OpSelect, I::Select},
                        {spv::OpVectorExtractDynamic, I::ExtractElement},
                        {spv::OpVectorInsertDynamic, I::InsertElement},
                        {spv::OpIEqual, I::ICmp, CmpInst::ICMP_EQ},
                        {spv::OpINotEqual, I::ICmp, CmpInst::ICMP_NE},
                        {spv::OpUGreaterThan, I::ICmp, CmpInst::ICMP_UGT},
                        {spv::OpUGreaterThanEqual, I::ICmp, CmpInst::ICMP_UGE},
                        {spv::OpULessThan, I::ICmp, CmpInst::ICMP_ULT},
                        {spv::OpULessThanEqual, I::ICmp, CmpInst::ICMP_ULE},
                        {spv::OpSGreaterThan, I::ICmp, CmpInst::ICMP_SGT},
                        {spv::OpSGreaterThanEqual, I::ICmp, CmpInst::ICMP_SGE},
                        {spv::OpSLessThan, I::ICmp, CmpInst::ICMP_SLT},
                        {spv::OpSLessThanEqual, I::ICmp, CmpInst::ICMP_SLE},
                        {spv::OpFOrdEqual, I::FCmp, CmpInst::FCMP_OEQ},
                        {spv::OpFOrdNotEqual, I::FCmp, CmpInst::FCMP_ONE},
                        {spv::OpFOrdGreaterThan, I::FCmp, CmpInst::FCMP_OGT},
                        {spv::OpFOrdGreaterThanEqual, I::FCmp, CmpInst::FCMP_OGE},
                        {spv::OpFOrdLessThan, I::FCmp, CmpInst::FCMP_OLT},
                        {spv::OpFOrdLessThanEqual, I::FCmp, CmpInst::FCMP_OLE},
                        {spv::OpFUnordEqual, I::FCmp, CmpInst::FCMP_UEQ},
                        {spv::OpFUnordNotEqual, I::FCmp, CmpInst::FCMP_UNE},
                        {spv::OpFUnordGreaterThan, I::FCmp, CmpInst::FCMP_UGT},
                        {spv::OpFUnordGreaterThanEqual, I::FCmp, CmpInst::FCMP_UGE},
                        {spv::OpFUnordLessThan, I::FCmp, CmpInst::FCMP_ULT},
                        {spv::OpFUnordLessThanEqual, I::FCmp, CmpInst::FCMP_ULE},
                        {spv::OpOrdered, I::FCmp, CmpInst::FCMP_ORD},
                        {spv::OpUnordered, I::FCmp, CmpInst::FCMP_UNO}};

enum Flag : uint32_t {
  NoSignedWrap = 1,
  NoUnsignedWrap = 2,
  Exact = 4,
  Disjoint = 8,
  NonNegative = 16,
};

struct FastFlag {
  bool (FastMathFlags::*get)() const;
  void (FastMathFlags::*set)(bool);
};

constexpr unsigned firstFastFlag = 8;
constexpr FastFlag fastFlags[] = {{&FastMathFlags::noNaNs, &FastMathFlags::setNoNaNs},
                                  {&FastMathFlags::noInfs, &FastMathFlags::setNoInfs},
                                  {&FastMathFlags::noSignedZeros, &FastMathFlags::setNoSignedZeros},
                                  {&FastMathFlags::allowReciprocal, &FastMathFlags::setAllowReciprocal},
                                  {&FastMathFlags::allowContract, &FastMathFlags::setAllowContract},
                                  {&FastMathFlags::approxFunc, &FastMathFlags::setApproxFunc},
                                  {&FastMathFlags::allowReassoc, &FastMathFlags::setAllowReassoc}};

constexpr std::pair<unsigned, spv::StorageClass> storageClasses[] = {{FlatSpace, spv::StorageClassGeneric},
                                                                     {GlobalSpace, spv::StorageClassCrossWorkgroup},
                                                                     {SharedSpace, spv::StorageClassWorkgroup},
                                                                     {FlatSpace, spv::StorageClassFunction}};

bool mayWrap(const Instruction &instruction) { return isa<OverflowingBinaryOperator, TruncInst>(instruction); }

template <class Access> Words accessLiterals(const Access &access, AtomicOrdering ordering) {
  return {static_cast<uint32_t>(access.getAlign().value()), access.isVolatile(), static_cast<uint32_t>(ordering)};
}

} // namespace

void require(bool wellFormed) {
  if (!wellFormed)
    throw std::runtime_error("the code object's SPIR-V is damaged, or was not made by CHIP");
}

bool isNative(const Type *type) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return is_contained({2u, 3u, 4u, 8u, 16u}, vector->getNumElements()) && isNative(vector->getElementType()) &&
           !vector->getElementType()->isPointerTy();
  if (type->isIntegerTy())
    return is_contained({1u, 8u, 16u, 32u, 64u}, type->getIntegerBitWidth());
  return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy() || type->isPointerTy();
}

spv::StorageClass storageClassOf(unsigned addressSpace) {
  for (auto [space, storageClass] : storageClasses)
    if (space == addressSpace)
      return storageClass;
  throw Unsupported("address space " + std::to_string(addressSpace));
}

unsigned addressSpaceOf(uint32_t storageClass) {
  const auto *found = find_if(storageClasses, [&](auto &entry) { return entry.second == storageClass; });
  require(found != std::end(storageClasses));
  return found->first;
}

uint32_t packFlags(const Instruction &instruction) {
  uint32_t flags = 0;
  if (mayWrap(instruction))
    flags |= instruction.hasNoSignedWrap() * NoSignedWrap | instruction.hasNoUnsignedWrap() * NoUnsignedWrap;
  if (isa<PossiblyExactOperator>(instruction))
    flags |= instruction.isExact() * Exact;
  if (const auto *either = dyn_cast<PossiblyDisjointInst>(&instruction))
    flags |= either->isDisjoint() * Disjoint;
  if (isa<PossiblyNonNegInst>(instruction))
    flags |= instruction.hasNonNeg() * NonNegative;
  if (isa<FPMathOperator>(instruction))
    for (auto [index, flag] : enumerate(fastFlags))
      flags |= (instruction.getFastMathFlags().*flag.get)() << (firstFastFlag + index);
  return flags;
}

void unpackFlags(uint32_t flags, Instruction &instruction) {
  if (mayWrap(instruction)) {
    instruction.setHasNoSignedWrap(flags & NoSignedWrap);
    instruction.setHasNoUnsignedWrap(flags & NoUnsignedWrap);
  }
  if (isa<PossiblyExactOperator>(instruction))
    instruction.setIsExact(flags & Exact);
  if (auto *either = dyn_cast<PossiblyDisjointInst>(&instruction))
    either->setIsDisjoint(flags & Disjoint);
  if (isa<PossiblyNonNegInst>(instruction))
    instruction.setNonNeg(flags & NonNegative);
  if (isa<FPMathOperator>(instruction)) {
    FastMathFlags fast;
    for (auto [index, flag] : enumerate(fastFlags))
      (fast.*flag.set)(flags >> (firstFastFlag + index) & 1);
    instruction.copyFastMathFlags(fast);
  }
}

spv::Op nativeOpcode(const Instruction &instruction) {
  if (instruction.getNumOperands() == 0 || !isNative(instruction.getType()) ||
      !all_of(instruction.operands(), [](Value *operand) { return isNative(operand->getType()); }))
    return spv::OpNop;
  Type *result = instruction.getType(), *first = instruction.getOperand(0)->getType();
  bool booleans = first->isIntOrIntVectorTy(1);
  uint32_t predicate = 0;
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction)) {
    if (first->isPointerTy())
      return spv::OpNop;
    predicate = comparison->getPredicate();
  } else if (isa<SelectInst>(instruction)) {
    return first->isVectorTy() == result->isVectorTy() ? spv::OpSelect : spv::OpNop;
  } else if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    booleans = instruction.getOperand(instruction.getNumOperands() - 1)->getType()->isIntegerTy(1);
  } else if (isa<CastInst>(instruction) && (result->isIntOrIntVectorTy(1) || (isa<AddrSpaceCastInst>(instruction) &&
                                                                              result->getPointerAddressSpace() != 0))) {
    return spv::OpNop;
  }
  for (const Row &row : rows)
    if (row.opcode == instruction.getOpcode() && row.predicate == predicate && row.onBooleans == booleans)
      return row.op;
  return spv::OpNop;
}

Operation Operation::ofNative(spv::Op op, Type *result, Type *from) {
  const Row *row = find_if(rows, [&](const Row &row) { return row.op == op; });
  require(row != std::end(rows));
  if ((op == spv::OpUConvert || op == spv::OpFConvert) && result->getScalarSizeInBits() < from->getScalarSizeInBits())
    ++row;
  return {row->opcode, {row->predicate}};
}

Operation Operation::of(const Instruction &instruction) {
  Operation operation{instruction.getOpcode()};
  Words &literals = operation.literals;
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction)) {
    literals = {comparison->getPredicate()};
  } else if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    append_range(literals, shuffle->getShuffleMask());
  } else if (const auto *alloca = dyn_cast<AllocaInst>(&instruction)) {
    literals = {static_cast<uint32_t>(alloca->getAlign().value())};
  } else if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    literals = accessLiterals(*load, load->getOrdering());
  } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    literals = accessLiterals(*store, store->getOrdering());
  } else if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    literals = accessLiterals(*update, update->getOrdering());
    literals.push_back(update->getOperation());
  } else if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    literals = accessLiterals(*exchange, exchange->getSuccessOrdering());
    literals.append({static_cast<uint32_t>(exchange->getFailureOrdering()), exchange->isWeak()});
  } else if (const auto *fence = dyn_cast<FenceInst>(&instruction)) {
    literals = {static_cast<uint32_t>(fence->getOrdering())};
  } else if (!isa<BinaryOperator, UnaryOperator, CastInst, SelectInst, FreezeInst, ExtractElementInst,
                  InsertElementInst, GetElementPtrInst>(instruction)) {
    throw Unsupported(std::string("the instruction ") + instruction.getOpcodeName());
  }
  if (std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction)) {
    SmallVector<StringRef> names;
    instruction.getContext().getSyncScopeNames(names);
    operation.scope = names[*scope];
  }
  return operation;
}

Instruction *Operation::create(Type *result, ArrayRef<Value *> operands) const {
  LLVMContext &context = result->getContext();
  auto literal = [&](size_t index) { return require(index < literals.size()), literals[index]; };
  auto operand = [&](size_t index) { return require(index < operands.size()), operands[index]; };
  auto alignment = [&] { return require(isPowerOf2_32(literal(0))), Align(literal(0)); };
  auto ordering = [&](size_t index) { return static_cast<AtomicOrdering>(literal(index)); };
  SyncScope::ID sync = context.getOrInsertSyncScopeID(scope);

  if (I::isBinaryOp(opcode))
    return BinaryOperator::Create(static_cast<I::BinaryOps>(opcode), operand(0), operand(1));
  if (I::isCast(opcode))
    return CastInst::Create(static_cast<I::CastOps>(opcode), operand(0), result);
  switch (opcode) {
  case I::FNeg: return UnaryOperator::CreateFNeg(operand(0));
  case I::ICmp:
  case I::FCmp:
    return CmpInst::Create(static_cast<I::OtherOps>(opcode), static_cast<CmpInst::Predicate>(literal(0)), operand(0),
                           operand(1));
  case I::Select: return SelectInst::Create(operand(0), operand(1), operand(2));
  case I::Freeze: return new FreezeInst(operand(0));
  case I::ExtractElement: return ExtractElementInst::Create(operand(0), operand(1));
  case I::InsertElement: return InsertElementInst::Create(operand(0), operand(1), operand(2));
  case I::ShuffleVector:
    return new ShuffleVectorInst(operand(0), operand(1), SmallVector<int>(literals.begin(), literals.end()));
  case I::GetElementPtr: return GetElementPtrInst::Create(Type::getInt8Ty(context), operand(0), operand(1));
  case I::Alloca: return new AllocaInst(Type::getInt8Ty(context), 0, operand(0), alignment());
  case I::Load: return new LoadInst(result, operand(0), "", literal(1), alignment(), ordering(2), sync);
  case I::Store: return new StoreInst(operand(0), operand(1), literal(1), alignment(), ordering(2), sync);
  case I::Fence: return new FenceInst(context, ordering(0), sync);
  case I::AtomicRMW: {
    auto *update = new AtomicRMWInst(static_cast<AtomicRMWInst::BinOp>(literal(3)), operand(0), operand(1), alignment(),
                                     ordering(2), sync);
    update->setVolatile(literal(1));
    return update;
  }
  default: {
    require(opcode == I::AtomicCmpXchg);
    auto *exchange =
        new AtomicCmpXchgInst(operand(0), operand(1), operand(2), alignment(), ordering(2), ordering(3), sync);
    exchange->setVolatile(literal(1));
    exchange->setWeak(literal(4));
    return exchange;
  }
  }
}

std::string Operation::importName(Id functionType) const {
  std::string name = std::string("chip:") + I::getOpcodeName(opcode) + ":" + scope + ":" + std::to_string(functionType);
  for (uint32_t literal : literals)
    name += ":" + std::to_string(literal);
  return name;
}

std::optional<Operation> Operation::ofImport(StringRef name) {
  if (!name.consume_front("chip:"))
    return std::nullopt;
  SmallVector<StringRef> parts;
  name.split(parts, ':');
  require(parts.size() >= 3);
  Operation operation{I::TermOpsEnd, {}, parts[1].str()};
  while (parts[0] != I::getOpcodeName(operation.opcode))
    require(++operation.opcode < I::OtherOpsEnd);
  for (StringRef part : drop_begin(parts, 3))
    require(!part.getAsInteger(10, operation.literals.emplace_back()));
  return operation;
}

} // namespace chip::stored
