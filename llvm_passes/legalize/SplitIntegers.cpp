// An integer of a width that SPIR-V lacks is held in 64-bit words, least significant first, with its unused bits zero.
#include "emit/Emit.h"
#include "legalize/Legalize.h"
#include "support/GpuMachine.h"
#include "support/Optimize.h"
#include "support/Rewrite.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/Local.h>
#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;

namespace chip {
namespace {

using Words = SmallVector<Value *, 2>;

unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }
unsigned wordCount(const Value *value) { return divideCeil(widthOf(value), 64); }
Type *wordTypeOf(const Value *value) { return value->getType()->getWithNewBitWidth(64); }
bool isOdd(const Value *value) { return isOddInteger(value->getType()); }
bool touchesOdd(const Instruction *instruction) { return isOdd(instruction) || any_of(instruction->operands(), isOdd); }

class Splitter : IRBuilder<InstSimplifyFolder> {
public:
  explicit Splitter(Function &function)
      : IRBuilder(function.getContext(), InstSimplifyFolder(function.getDataLayout())), function(function) {}

  void run() {
    std::vector<Instruction *> replaced;
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      copy_if(make_pointer_range(*block), std::back_inserter(replaced), touchesOdd);
    std::vector<std::pair<Instruction *, Value *>> plain;
    for (Instruction *instruction : replaced) {
      SetInsertPoint(instruction);
      Words result = split(*instruction);
      if (isOdd(instruction))
        words[instruction] = isa<PHINode>(instruction) ? result : trim(result, widthOf(instruction));
      else if (!result.empty())
        plain.emplace_back(instruction, result[0]);
    }
    for (Instruction *instruction : replaced)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (Use &incoming : phi->incoming_values())
          for (auto [part, word] : zip(phis[phi], of(incoming)))
            part->addIncoming(word, phi->getIncomingBlock(incoming));
    for (auto [instruction, value] : reverse(plain))
      instruction->replaceAllUsesWith(value);
    for (Instruction *instruction : replaced)
      instruction->dropAllReferences();
    for (Instruction *instruction : replaced)
      instruction->eraseFromParent();
  }

private:
  [[noreturn]] static void refuse(const Value &value) {
    std::string text;
    raw_string_ostream(text) << "it uses an integer of a width that SPIR-V lacks in " << value;
    throw Unsupported(text);
  }

  Words of(Value *value) {
    if (isOdd(value) && !isa<Constant>(value))
      return words.contains(value) ? words[value] : (refuse(*value), Words());
    if (isa<UndefValue>(value))
      value = Constant::getNullValue(value->getType());
    Words parts;
    for (unsigned index = 0; index < wordCount(value); index++)
      parts.push_back(CreateZExtOrTrunc(CreateLShr(value, 64 * index), wordTypeOf(value)));
    return parts;
  }

  /// At least `count` words, with the bits past the value's width filled by its sign or by zero.
  Words extended(Value *value, bool isSigned, unsigned count = 0) {
    Words parts = of(value);
    unsigned unused = -widthOf(value) % 64;
    if (isSigned)
      parts.back() = CreateAShr(CreateShl(parts.back(), unused), unused);
    if (parts.size() < count)
      parts.resize(count, isSigned ? CreateAShr(parts.back(), 63) : like(parts[0], 0));
    return parts;
  }

  Words trim(Words parts, unsigned width) {
    parts.resize(divideCeil(width, 64));
    parts.back() = CreateAnd(parts.back(), ~uint64_t{0} >> (-width % 64));
    return parts;
  }

  static Value *like(Value *shape, uint64_t number) { return ConstantInt::get(shape->getType(), number); }
  Value *carryOf(Value *sum, Value *term) { return CreateZExt(CreateICmpULT(sum, term), sum->getType()); }

  void addAt(Words &total, unsigned place, Value *term) {
    for (; place < total.size(); place++) {
      total[place] = CreateAdd(total[place], term);
      term = carryOf(total[place], term);
    }
  }

  Words add(Words a, const Words &b, bool subtract) {
    for (auto [place, word] : enumerate(b))
      addAt(a, place, subtract ? CreateNot(word) : word);
    addAt(a, 0, like(a[0], subtract));
    return a;
  }

  Words multiply(const Words &a, const Words &b) {
    Words total(a.size(), like(a[0], 0));
    for (unsigned i = 0; i < a.size(); i++)
      for (unsigned j = 0; i + j < a.size(); j++) {
        addAt(total, i + j, CreateMul(a[i], b[j]));
        if (i + j + 1 < a.size())
          addAt(total, i + j + 1, callOpencl(*this, OpenCLLIB::UMul_hi, {a[i], b[j]}));
      }
    return total;
  }

  Words shift(Instruction &instruction) {
    bool left = instruction.getOpcode() == Instruction::Shl, isSigned = instruction.getOpcode() == Instruction::AShr;
    Words source = extended(instruction.getOperand(0), isSigned, wordCount(&instruction) + 1), result;
    Value *fill = source.pop_back_val(), *amount = of(instruction.getOperand(1))[0];
    Value *whole = CreateLShr(amount, 6), *bits = CreateAnd(amount, 63), *rest = CreateXor(bits, 63);
    // The word that the shift by whole words brings to `place`.
    auto brought = [&](int place) {
      Value *word = fill;
      for (int from = 0; from < static_cast<int>(source.size()); from++)
        if (int distance = left ? place - from : from - place; distance >= 0)
          word = CreateSelect(CreateICmpEQ(whole, like(whole, distance)), source[from], word);
      return word;
    };
    for (int place = 0; place < static_cast<int>(source.size()); place++)
      result.push_back(
          left ? CreateOr(CreateShl(brought(place), bits), CreateLShr(CreateLShr(brought(place - 1), 1), rest))
               : CreateOr(CreateLShr(brought(place), bits), CreateShl(CreateShl(brought(place + 1), 1), rest)));
    return result;
  }

  Value *compare(ICmpInst &comparison) {
    Words a = extended(comparison.getOperand(0), comparison.isSigned());
    Words b = extended(comparison.getOperand(1), comparison.isSigned());
    Value *result = nullptr;
    for (unsigned place = 0; place < a.size(); place++) {
      Value *here = CreateICmp(place + 1 == a.size() ? comparison.getPredicate() : comparison.getUnsignedPredicate(),
                               a[place], b[place]);
      result = result ? CreateSelect(CreateICmpEQ(a[place], b[place]), result, here) : here;
    }
    return result;
  }

  Words access(Instruction &instruction) {
    Type *type = getLoadStoreType(&instruction);
    if (type->isVectorTy())
      refuse(instruction);
    bool stores = isa<StoreInst>(instruction);
    Words parts = stores ? of(instruction.getOperand(0)) : Words(wordCount(&instruction), getInt64(0));
    uint64_t bytes = function.getDataLayout().getTypeStoreSize(type);
    for (uint64_t offset = 0, size; offset < bytes; offset += size) {
      size = std::min<uint64_t>(bit_floor(bytes - offset), 8);
      Value *address = CreateInBoundsPtrAdd(getLoadStorePointerOperand(&instruction), getInt64(offset));
      Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), offset);
      Value *&word = parts[offset / 8];
      if (stores) {
        CreateAlignedStore(CreateTrunc(CreateLShr(word, offset % 8 * 8), getIntNTy(8 * size)), address, alignment,
                           instruction.isVolatile());
      } else {
        Value *piece = CreateAlignedLoad(getIntNTy(8 * size), address, alignment, instruction.isVolatile());
        word = CreateOr(word, CreateShl(CreateZExt(piece, getInt64Ty()), offset % 8 * 8));
      }
    }
    return stores ? Words() : parts;
  }

  /// Repeats the instruction for each word. Indices and operands of single words are extended as it needs.
  Words repeat(Instruction &instruction, bool isSigned = false) {
    Words result;
    for (unsigned place = 0; place < (isOdd(&instruction) ? wordCount(&instruction) : 1); place++) {
      Instruction *copy = instruction.clone();
      for (Use &operand : copy->operands())
        if (isOdd(operand))
          operand = extended(operand, isSigned, place + 1)[place];
      if (isOdd(copy))
        copy->mutateType(wordTypeOf(copy));
      copy->dropPoisonGeneratingFlags();
      result.push_back(Insert(copy));
    }
    return result;
  }

  Words split(Instruction &instruction) {
    auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    switch (unsigned opcode = instruction.getOpcode()) {
    case Instruction::PHI:
      for (unsigned place = 0; place < wordCount(&instruction); place++)
        phis[&instruction].push_back(CreatePHI(wordTypeOf(&instruction), 2));
      return Words(phis[&instruction].begin(), phis[&instruction].end());
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt: {
      Words parts = extended(instruction.getOperand(0), opcode == Instruction::SExt, wordCount(&instruction));
      return isOdd(&instruction) ? parts : Words{CreateTrunc(parts[0], instruction.getType())};
    }
    case Instruction::Add:
    case Instruction::Sub: return add(operand(0), operand(1), opcode == Instruction::Sub);
    case Instruction::Mul: return multiply(operand(0), operand(1));
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr: return shift(instruction);
    case Instruction::ICmp: return {compare(cast<ICmpInst>(instruction))};
    case Instruction::Load:
    case Instruction::Store: return access(instruction);
    case Instruction::SDiv:
    case Instruction::SRem:
    case Instruction::SIToFP: return repeat(instruction, true);
    default:
      if (!isa<BinaryOperator, CastInst, SelectInst, FreezeInst, ExtractElementInst, InsertElementInst,
               ShuffleVectorInst>(instruction))
        refuse(instruction);
      return repeat(instruction);
    }
  }

  Function &function;
  DenseMap<Value *, Words> words;
  DenseMap<Value *, SmallVector<PHINode *, 2>> phis;
};

} // namespace

void expandWideArithmetic(Module &module, Target &target) {
  auto isWide = [](Type *type) { return type->isIntOrIntVectorTy() && type->getScalarSizeInBits() > 64; };
  if (!mentionsType(module, isWide))
    return;
  rewrite<BinaryOperator>(module, [&](IRBuilder<> &builder, BinaryOperator &division) -> Value * {
    if (!division.isIntDivRem() || !isWide(division.getType()) || !division.getType()->isVectorTy())
      return nullptr;
    return perElement(
        builder, division.getType(), {division.getOperand(0), division.getOperand(1)},
        [&](ArrayRef<Value *> pair) { return builder.CreateBinOp(division.getOpcode(), pair[0], pair[1]); });
  });
  for (BinaryOperator *division : instructionsOf<BinaryOperator>(module))
    if (division->isIntDivRem() && isWide(division->getType()))
      is_contained({Instruction::SDiv, Instruction::UDiv}, division->getOpcode()) ? expandDivision(division)
                                                                                  : expandRemainder(division);
  runPipeline(module, "function(expand-large-fp-convert)", &gpuMachine(target.capabilities));
  expandIntrinsics(module, target);
}

void splitIntegers(Module &module, Target &target) {
  bool direct = takesIntrinsics(target.capabilities);
  rewrite<BitCastInst>(module, [&](IRBuilder<> &builder, BitCastInst &cast) {
    bool ofMask = cast.getSrcTy()->isIntOrIntVectorTy(1) != cast.getDestTy()->isIntOrIntVectorTy(1);
    return touchesOdd(&cast) || (ofMask && !direct) ? castByElement(builder, cast.getOperand(0), cast.getType())
                                                    : nullptr;
  });
  if (any_of(instructionsOf<SwitchInst>(module),
             [](SwitchInst *choice) { return isOdd(choice->getCondition()) || widthOf(choice->getCondition()) == 1; }))
    runPipeline(module, "function(lower-switch)");
  if (none_of(instructionsOf(module), touchesOdd))
    return;
  expandWideArithmetic(module, target);
  for (Function &function : module)
    if (!function.isDeclaration()) {
      removeUnreachableBlocks(function);
      Splitter(function).run();
    }
  runPipeline(module, "function(instsimplify,dce)");
}

} // namespace chip
