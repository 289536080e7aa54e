// Whatever text an assembly statement holds, lowering ends with valid IR and no assembly.
#include "ptx/InlinePtx.h"
#include "ptx/Instructions.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include <random>

using namespace llvm;
using namespace chip::ptx;

namespace {

constexpr const char *types = "pred b8 u8 s8 b16 u16 s16 b32 u32 s32 b32 u32 s32 b64 u64 s64 f16 f16x2 bf16 bf16x2 "
                              "s16x2 tf32 f32 f32 f64";
constexpr const char *modifiers =
    "lo hi wide cc sat ftz relu rn rz rm rni rzi approx clamp wrap l r f4e eq lt hs ltu "
    "and or xor add min inc cas exch noftz sync red popc up idx ballot any all to global "
    "shared relaxed acquire cg v2 v4 L2::128B NaN normal shiftamt arrive test_wait pack rna";
constexpr const char *operands = "$0 $0 $1 $2 $3 $4 $5 $6 $7 p !p p|q r0|p r1 r9 h w _ 7 -1 0x1f 0f3f800000 1.5e3 ~$2 "
                                 "[$5] [$2+4] [w+-8] {$0,r1} {h,h} {r0,r1,r2,_} %tid.x %laneid $2.b1 (1<<4)+2 top";
constexpr const char *samples[] = {
    "{ setp.ne.u32 p, $2, 0; @p bra end; top: add.cc.u32 $0, $2, 1; @!q bra top; end: /* done */ }",
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r0,r1}, {r0,r1}, {r2}, {r0,r1};",
    "mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {r0,r1}, {r2}, {r3}, {r0,r1};",
    "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [$2], {r0}; atom.add.v2.f32 {r0,r1}, [$5], {r2,r3};",
    "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {r0,r1}, [$2];",
    "cp.async.ca.shared.global [$2], [$5], 16, r0; // copy\n st.relaxed.gpu.v2.u64 [$5], {w, w};"};

class Writer {
public:
  explicit Writer(unsigned seed) : random(seed) {}

  std::string text() {
    std::string body = below(4) ? instruction() : samples[below(std::size(samples))];
    for (unsigned damage = below(2) * below(4); damage; --damage) {
      size_t at = below(body.size() + 1);
      if (below(3) == 0)
        body.erase(at, below(6));
      else
        body.insert(at, below(2) ? word("{ } ; : , . @ $ [ ] ( | /* - 0 top: .reg ${:uid} 99999999999999999999")
                                 : std::string(1 + below(2) * below(100), char(1 + below(255))));
    }
    return ".reg .pred p, q; .reg .b32 r<4>; .reg .b16 h; .reg .b64 w;" + body;
  }

private:
  size_t below(size_t limit) { return random() % limit; }

  std::string word(StringRef list) {
    SmallVector<StringRef, 64> words;
    list.split(words, ' ');
    return words[below(words.size())].str();
  }

  std::string instruction() {
    ArrayRef<Row> rows = table()[below(table().size())];
    const Row &row = rows[below(rows.size())];
    std::string text = std::string(below(8) ? "" : "@p ") + row.name;
    for (size_t count = below(3); count; --count)
      text += "." + word(modifiers);
    for (size_t count = below(8) ? 1 + below(4) / 3 : below(4); count; --count)
      text += "." + word(types);
    for (size_t i = 0, count = row.operands - (row.operands && !below(3)); i < count; ++i)
      text += (i ? ", " : " ") + (below(2) ? word(operands) : "$" + std::to_string(below(7)));
    return text + ";";
  }

  std::mt19937 random;
};

void addStatement(Module &module, const std::string &text) {
  IRBuilder<> builder(module.getContext());
  Type *result = StructType::get(builder.getInt32Ty(), builder.getDoubleTy());
  auto *type = FunctionType::get(
      result,
      {builder.getInt32Ty(), builder.getInt16Ty(), builder.getFloatTy(), builder.getPtrTy(), builder.getInt32Ty()},
      false);
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, "subject", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  SmallVector<Value *> arguments(make_pointer_range(function->args()));
  builder.CreateRet(builder.CreateCall(InlineAsm::get(type, text, "=r,=d,r,h,f,l,0", true), arguments));
}

} // namespace

int main(int count, char **arguments) {
  if (count != 3)
    return errs() << "usage: ptx_fuzz ROUNDS SEED\n", 2;
  unsigned long rounds = std::stoul(arguments[1]), translated = 0;
  Writer writer(std::stoul(arguments[2]));
  for (unsigned long round = 0; round < rounds; ++round) {
    LLVMContext context;
    Module module("fuzz", context);
    std::string text = writer.text();
    addStatement(module, text);
    chip::lowerInlinePtx(module);
    bool remains = any_of(instructions(module.getFunction("subject")), [](const Instruction &instruction) {
      return isa<CallInst>(instruction) && cast<CallInst>(instruction).isInlineAsm();
    });
    if (remains || verifyModule(module, &errs()))
      return errs() << "bad result for: " << text << "\n", 1;
    translated += !module.getFunction("__chip_unsupported");
  }
  outs() << translated << " of " << rounds << " statements were translated, and the rest reported\n";
  return translated < rounds / 20 || translated == rounds;
}
