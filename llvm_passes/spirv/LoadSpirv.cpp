#include "spirv/ModuleReader.h"
#include "spirv/StoredForm.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace chip {
namespace {

using namespace stored;

/// Rebuilds as much debug information as source lines need.
class SourceLines {
public:
  explicit SourceLines(Module &module) : module(module), builder(module) {}
  void finish() { builder.finalize(); }

  DebugLoc locate(Function &function, StringRef path, unsigned line, unsigned column) {
    DIFile *file = builder.createFile(path, "");
    if (!unit) {
      unit = builder.createCompileUnit(dwarf::DW_LANG_C_plus_plus, file, "CHIP", true, "", 0, "",
                                       DICompileUnit::LineTablesOnly);
      module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
    }
    if (!function.getSubprogram())
      function.setSubprogram(builder.createFunction(file, function.getName(), "", file, line,
                                                    builder.createSubroutineType(builder.getOrCreateTypeArray({})),
                                                    line, DINode::FlagZero, DISubprogram::SPFlagDefinition));
    DILocalScope *scope = function.getSubprogram();
    if (scope->getFile() != file)
      scope = builder.createLexicalBlockFile(scope, file);
    return DILocation::get(module.getContext(), line, column, scope);
  }

private:
  Module &module;
  DIBuilder builder;
  DICompileUnit *unit = nullptr;
};

class FunctionReader {
public:
  FunctionReader(ModuleReader &module, SourceLines &lines, Function &function)
      : module(module), lines(lines), function(function), context(function.getContext()) {}

  void read(ArrayRef<uint32_t> words) {
    for (Argument &argument : function.args()) {
      Record record = Record::take(words);
      locals[record[1]] = {&argument, record[0]};
    }
    for (Record record; (record = Record::take(words)).op != spv::OpFunctionEnd;)
      read(record);
    for (auto &[phi, record] : phis)
      completePhi(*phi, record);
    // A call that may be inlined needs a place if its function has one.
    if (DISubprogram *scope = function.getSubprogram())
      for (BasicBlock &each : function)
        for (Instruction &instruction : each)
          if (isa<CallInst>(instruction) && !instruction.getDebugLoc())
            instruction.setDebugLoc(DILocation::get(context, 0, 0, scope));
  }

private:
  struct Local {
    Value *value = nullptr;
    Id type = 0;
  };

  Value *value(Id id) {
    Value *local = locals.lookup(id).value;
    return local ? local : module.constant(id);
  }

  SmallVector<Value *> values(ArrayRef<Id> ids) {
    SmallVector<Value *> found;
    for (Id id : ids)
      found.push_back(value(id));
    return found;
  }

  BasicBlock *label(Id id) {
    BasicBlock *&known = blocks[id];
    return known ? known : known = BasicBlock::Create(context, "", &function);
  }

  void completePhi(PHINode &phi, const Record &record) {
    SmallDenseMap<BasicBlock *, unsigned> edges;
    for (BasicBlock *from : predecessors(phi.getParent()))
      ++edges[from];
    for (size_t at = 2; at < record.operands.size(); at += 2)
      for (unsigned edge = edges[label(record[at + 1])]; edge > 0; --edge)
        phi.addIncoming(value(record[at]), label(record[at + 1]));
  }

  void read(const Record &record) {
    if (record.op == spv::OpLabel) {
      block = label(record[0]);
      if (block != &function.back())
        block->moveAfter(&function.back());
      location = {};
      return;
    }
    if (record.op == spv::OpLine || record.op == spv::OpNoLine) {
      location = record.op == spv::OpLine ? lines.locate(function, module.string(record[0]), record[1], record[2])
                                          : DebugLoc();
      return;
    }
    if ((record.op == spv::OpBitcast || record.op == spv::OpPtrCastToGeneric) &&
        value(record[2])->getType() == module.type(record[0])) {
      Value *same = value(record[2]);
      locals[record[1]] = {same, record[0]};
      return;
    }

    require(block);
    Instruction *instruction = create(record);
    instruction->insertInto(block, block->end());
    instruction->setDebugLoc(location);
    for (const Record &note : record.notesOf(Note::Flags))
      unpackFlags(module.number(note[0]), *instruction);
    for (auto [kind, node] : module.attachments(record))
      instruction->setMetadata(kind, node);
    if (!instruction->getType()->isVoidTy())
      locals[record[1]] = {instruction, record[0]};
  }

  static Operation access(unsigned opcode, uint32_t mask, uint32_t alignment) {
    return {opcode, {alignment, (mask & spv::MemoryAccessVolatileMask) != 0, 0}};
  }

  Instruction *createSwitch(const Record &record) {
    Value *condition = value(record[0]);
    auto *type = dyn_cast<IntegerType>(condition->getType());
    require(type);
    SwitchInst *choice = SwitchInst::Create(condition, label(record[1]), 0);
    bool wide = type->getBitWidth() == 64;
    for (size_t at = 2; at < record.operands.size(); at += 2 + wide)
      choice->addCase(ConstantInt::get(type, Make_64(wide ? record[at + 1] : 0, record[at])),
                      label(record[at + 1 + wide]));
    return choice;
  }

  Instruction *createCall(const Record &record) {
    if (std::optional<Operation> operation = module.operation(record[2]))
      return operation->create(module.type(record[0]), values(record.from(3)));
    auto *callee = dyn_cast<Function>(module.constant(record[2]));
    require(callee && callee->arg_size() == record.from(3).size());
    CallInst *call = CallInst::Create(callee, values(record.from(3)));
    call->setAttributes(module.attributes(record, {}));
    for (Argument &parameter : callee->args())
      for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet, Attribute::Alignment})
        if (parameter.hasAttribute(kind))
          call->addParamAttr(parameter.getArgNo(), parameter.getAttribute(kind));
    return call;
  }

  Instruction *create(const Record &record) {
    switch (record.op) {
    case spv::OpReturn: return ReturnInst::Create(context);
    case spv::OpReturnValue: return ReturnInst::Create(context, value(record[0]));
    case spv::OpUnreachable: return new UnreachableInst(context);
    case spv::OpBranch: return BranchInst::Create(label(record[0]));
    case spv::OpBranchConditional: return BranchInst::Create(label(record[1]), label(record[2]), value(record[0]));
    case spv::OpSwitch: return createSwitch(record);
    case spv::OpPhi: return phis.emplace_back(PHINode::Create(module.type(record[0]), 2), record).first;
    case spv::OpFunctionCall: return createCall(record);
    case spv::OpVariable:
      return new AllocaInst(module.pointee(record[0]), 0, nullptr, module.alignment(record[1]).valueOrOne());
    case spv::OpLoad:
      return access(Instruction::Load, record[3], record[4]).create(module.type(record[0]), value(record[2]));
    case spv::OpStore:
      return access(Instruction::Store, record[2], record[3])
          .create(Type::getVoidTy(context), {value(record[1]), value(record[0])});
    case spv::OpPtrAccessChain:
    case spv::OpInBoundsPtrAccessChain: {
      Id baseType = locals.lookup(record[2]).type;
      auto *address = GetElementPtrInst::Create(baseType ? module.pointee(baseType) : Type::getInt8Ty(context),
                                                value(record[2]), values(record.from(3)));
      address->setIsInBounds(record.op == spv::OpInBoundsPtrAccessChain);
      return address;
    }
    case spv::OpCompositeExtract: return ExtractValueInst::Create(value(record[2]), record.from(3));
    case spv::OpCompositeInsert: return InsertValueInst::Create(value(record[3]), value(record[2]), record.from(4));
    default: {
      Type *result = module.type(record[0]);
      return Operation::ofNative(record.op, result, value(record[2])->getType()).create(result, values(record.from(2)));
    }
    }
  }

  ModuleReader &module;
  SourceLines &lines;
  Function &function;
  LLVMContext &context;
  BasicBlock *block = nullptr;
  DebugLoc location;
  DenseMap<uint64_t, Local> locals;
  DenseMap<uint64_t, BasicBlock *> blocks;
  std::vector<std::pair<PHINode *, Record>> phis;
};

} // namespace

std::unique_ptr<Module> loadSpirv(ByteView spirv, LLVMContext &context, StringRef kernel) {
  auto module = std::make_unique<Module>("stored", context);
  module->setTargetTriple(flatTriple);
  module->setDataLayout(flatLayout);
  ModuleReader reader(spirv, *module);
  for (auto [name, id] : reader.kernels)
    if (kernel.empty() || name == kernel) {
      auto *function = dyn_cast<Function>(reader.constant(id));
      require(function);
      function->setLinkage(GlobalValue::ExternalLinkage);
      function->setCallingConv(CallingConv::SPIR_KERNEL);
    }

  SourceLines lines(*module);
  for (size_t next = 0; next < reader.unread.size(); ++next) {
    auto [function, words] = reader.unread[next];
    FunctionReader(reader, lines, *function).read(words);
  }
  lines.finish();

  std::string problems;
  if (raw_string_ostream stream(problems); verifyModule(*module, &stream))
    throw std::runtime_error("the code object's SPIR-V is damaged: " + problems.substr(0, 1000));
  return module;
}

} // namespace chip
