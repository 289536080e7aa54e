#include "nvptx/NativeFunctions.h"

#include "nvptx/Passes.h"
#include "support/Builtins.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace chip {
namespace {

struct NativeFunction {
  std::string name;
  /// The compute capability that brought the instruction.
  uint32_t since;
  std::string instruction;
  unsigned operands;
  /// The arguments after the operands, which choose among the instruction's forms.
  std::vector<uint64_t> form = {};
};

std::vector<NativeFunction> listNativeFunctions() {
  std::vector<NativeFunction> all{
      {"__chip_permute", 50, "prmt.b32", 3},
      {"__funnelshift_l", 50, "shf.l.wrap.b32", 3},
      {"__funnelshift_r", 50, "shf.r.wrap.b32", 3},
      {"__funnelshift_lc", 50, "shf.l.clamp.b32", 3},
      {"__funnelshift_rc", 50, "shf.r.clamp.b32", 3},
      {"__mul64hi", 50, "mul.hi.s64", 2},
      {"__umul64hi", 50, "mul.hi.u64", 2},
      {"__sad", 50, "sad.s32", 3},
      {"__usad", 50, "sad.u32", 3},
      {"__vabsdiffu4", 70, "vabsdiff4.u32.u32.u32 $0, $1, $2, $2;", 2},
      {"__vsadu4", 70, "{ .reg .b32 t; mov.b32 t, 0; vabsdiff4.u32.u32.u32.add $0, $1, $2, t; }", 2},
      {"__chip_nearest_bfloat16", 80, "cvt.rn.bf16.f32", 1},
      {"__chip_fma_bfloat16", 80, "fma.rn.bf16", 3},
      {"__chip_fma_bfloat16_pairs", 80, "fma.rn.bf16x2", 3},
      {"__chip_extreme_number", 80, "min.f16", 2, {0, 0}},
      {"__chip_extreme_number", 80, "max.f16", 2, {1, 0}},
      {"__chip_extreme_number", 80, "min.bf16", 2, {0, 1}},
      {"__chip_extreme_number", 80, "max.bf16", 2, {1, 1}},
      {"__chip_unit_index", 50, "mov.u32 $0, %smid;", 0},
      {"__chip_unit_count", 50, "mov.u32 $0, %nsmid;", 0},
  };
  const std::string types[] = {".u32", ".s32"};
  for (uint64_t left : {0, 1})
    for (uint64_t right : {0, 1}) {
      all.push_back({"__chip_dot", 61, "dp4a" + types[left] + types[right], 3, {4, left, right}});
      all.push_back({"__chip_dot", 61, "dp2a.lo" + types[left] + types[right], 3, {2, left, right}});
    }
  using Spellings = std::initializer_list<std::pair<std::string, const char *>>;
  for (const auto &[family, conversion] : Spellings{{"__int2float", ".f32.s32"},
                                                    {"__uint2float", ".f32.u32"},
                                                    {"__ll2float", ".f32.s64"},
                                                    {"__ull2float", ".f32.u64"},
                                                    {"__double2float", ".f32.f64"},
                                                    {"__ll2double", ".f64.s64"},
                                                    {"__ull2double", ".f64.u64"}})
    for (const auto &[suffix, rounding] : Spellings{{"_rz", "cvt.rz"}, {"_ru", "cvt.rp"}, {"_rd", "cvt.rm"}})
      all.push_back({family + suffix, 50, std::string(rounding) + conversion, 1});
  return all;
}

const std::vector<NativeFunction> &nativeFunctions() {
  static const std::vector<NativeFunction> all = listNativeFunctions();
  return all;
}

std::string statementOf(const NativeFunction &native) {
  std::string text = native.instruction;
  if (text.find('$') != std::string::npos)
    return text;
  for (unsigned index = 0; index <= native.operands; index++)
    text += (index ? ", $" : " $") + std::to_string(index);
  return text + ";";
}

/// The optimiser can evaluate the portable definition, and not the instruction.
bool folds(CallInst &call) { return !call.arg_empty() && all_of(call.args(), IsaPred<Constant>); }

bool suits(const NativeFunction &native, CallInst &call) {
  if (call.arg_size() != native.operands + native.form.size() || folds(call))
    return false;
  return all_of_zip(drop_begin(call.args(), native.operands), native.form, [](Value *argument, uint64_t wanted) {
    return PatternMatch::match(argument, PatternMatch::m_SpecificInt(wanted));
  });
}

} // namespace

void keepNativeFunctions(Module &module) {
  for (const NativeFunction &native : nativeFunctions())
    if (Function *function = module.getFunction(native.name); function && !function->isDeclaration()) {
      function->setLinkage(GlobalValue::LinkOnceODRLinkage);
      function->removeFnAttr(Attribute::AlwaysInline);
      function->setDoesNotAccessMemory();
      function->setNotConvergent();
      for (Attribute::AttrKind kind : {Attribute::NoInline, Attribute::WillReturn, Attribute::Speculatable})
        function->addFnAttr(kind);
      for (CallInst *call : callsOf(module, native.name)) {
        call->setNotConvergent();
        if (folds(*call))
          call->addFnAttr(Attribute::AlwaysInline);
      }
    }
}

void selectNativeFunctions(Module &module, Target &target) {
  for (const NativeFunction &native : nativeFunctions())
    for (CallInst *call : callsOf(module, native.name)) {
      if (native.since > target.capabilities.computeCapability || !suits(native, *call))
        continue;
      IRBuilder<> builder(call);
      SmallVector<Value *> operands(call->arg_begin(), call->arg_begin() + native.operands);
      call->replaceAllUsesWith(createInstruction(builder, statementOf(native), call->getType(), operands));
      call->eraseFromParent();
    }
}

} // namespace chip
