// Clang's __nvvm_* builtins, by the names of their intrinsics.
#include "ptx/Instructions.h"

#include <llvm/Support/Regex.h>

using namespace llvm;

namespace chip::ptx {
namespace {

struct Spelling {
  const char *pattern, *ptx;
};

// A final .f or .d of the name is .f32 or .f64 by now. A predicate p is declared.
constexpr Spelling spellings[] = {
    {"read.ptx.sreg.lanemask.(..)", "mov.u32 $0, %lanemask_\\1;"},
    {"read.ptx.sreg.(.*)", "mov.u64 $0, %\\1;"},
    {"(barrier0|bar.sync|barrier.sync|barrier.n)", "bar.sync 0;"},
    {"(barrier|barrier.sync.cnt)", "bar.sync $0, $1;"},
    {"barrier0.(popc|and|or)", "setp.ne.u32 p, $1, 0; bar.red.\\1.u32 $0, 0, p;"},
    {"(bar.warp.sync|nanosleep)", "\\0.u32 $0;"},
    {"(membar.*|exit)", "\\0;"},
    {"cp.async.(commit|wait).(group|all)", "cp.async.\\1_\\2;"},
    {"cp.async.(c[ag]).shared.global.([0-9]+)", "cp.async.\\1.shared.global [$0], [$1], \\2;"},
    {"activemask", "activemask.b32 $0;"},
    {"shfl.sync.([a-z]+).[if]32", "shfl.sync.\\1.b32 $0, $2, $3, $4, $1;"},
    {"shfl.sync.([a-z]+).[if]32p", "shfl.sync.\\1.b32 $0|$1, $3, $4, $5, $2;"},
    {"shfl.([a-z]+).[if]32", "shfl.\\1.b32 $0, $1, $2, $3;"},
    {"vote.([a-z]+).sync", "vote.sync.\\1.b32 $0, $2, $1;"},
    {"vote.([a-z]+)", "vote.\\1.b32 $0, $1;"},
    {"match.any.sync.i(32|64)", "match.any.sync.b\\1 $0, $2, $1;"},
    {"match.all.sync.i(32|64)p", "match.all.sync.b\\1 $0|$1, $3, $2;"},
    {"redux.sync.u(min|max)", "redux.sync.\\1.u32 $0, $1, $2;"},
    {"redux.sync.([a-z]+)", "redux.sync.\\1.s32 $0, $1, $2;"},
    {"isspacep.*", "\\0 $0, $1;"},
    {"atomic.load.(inc|dec).32.*", "atom.\\1.u32 $0, [$1], $2;"},
    {"atomic.([a-z]+).gen.f.(cta|sys).f(32|64).*", "atom.\\1.f\\3 $0, [$1], $2;"},
    {"atomic.cas.gen.i.(cta|sys).i(32|64).*", "atom.cas.b\\2 $0, [$1], $2, $3;"},
    {"atomic.(add|exch|and|or|xor|inc|dec).gen.i.(cta|sys).i(32|64).*", "atom.\\1.u\\3 $0, [$1], $2;"},
    {"(prmt|fns)", "\\0.b32 $0, $1, $2, $3;"},
    {"mul24.i", "mul24.lo.s32 $0, $1, $2;"},
    {"mul24.ui", "mul24.lo.u32 $0, $1, $2;"},
    {"mulhi.i", "mul.hi.s32 $0, $1, $2;"},
    {"mulhi.ui", "mul.hi.u32 $0, $1, $2;"},
    {"mulhi.ll", "mul.hi.s64 $0, $1, $2;"},
    {"mulhi.ull", "mul.hi.u64 $0, $1, $2;"},
    {"sad.i", "sad.s32 $0, $1, $2, $3;"},
    {"sad.ui", "sad.u32 $0, $1, $2, $3;"},
    {"sqrt.f32", "sqrt.rn.f32 $0, $1;"},
    {"(rcp|sqrt|rsqrt|sin|cos|lg2|ex2)\\..*", "\\0 $0, $1;"},
    {"(add|mul|div)\\..*", "\\0 $0, $1, $2;"},
    {"fma\\..*", "\\0 $0, $1, $2, $3;"},
    {"f(min|max)(\\..*)", "\\1\\2 $0, $1, $2;"},
    {"fabs(\\..*)", "abs\\1 $0, $1;"},
    {"saturate(.ftz)?(.f32|.f64)", "cvt.sat\\1\\2\\2 $0, $1;"},
    {"floor(.ftz)?(.f32|.f64)", "cvt.rmi\\1\\2\\2 $0, $1;"},
    {"ceil(.ftz)?(.f32|.f64)", "cvt.rpi\\1\\2\\2 $0, $1;"},
    {"trunc(.ftz)?(.f32|.f64)", "cvt.rzi\\1\\2\\2 $0, $1;"},
    {"d2i.lo", "mov.b64 {$0, _}, $1;"},
    {"d2i.hi", "mov.b64 {_, $0}, $1;"},
    {"lohi.i2d", "mov.b64 $0, {$1, $2};"},
    {"bitcast.*", "mov.b64 $0, $1;"},
};

/// Names such as f2ui.rz.ftz.
std::string conversion(StringRef name) {
  static const std::map<StringRef, std::string> types{{"i", "s32"}, {"ui", "u32"}, {"ll", "s64"}, {"ull", "u64"},
                                                      {"f", "f32"}, {"d", "f64"},  {"h", "f16"}};
  SmallVector<StringRef> parts;
  if (!Regex("^([a-z]+)2([a-z]+)(\\.r[nzmp])(\\.ftz)?$").match(name, &parts) || !types.contains(parts[1]) ||
      !types.contains(parts[2]))
    return "";
  const std::string &to = types.at(parts[2]);
  return ("cvt" + parts[3] + (to[0] == 'f' ? "" : "i") + parts[4] + "." + to + "." + types.at(parts[1]) + " $0, $1;")
      .str();
}

} // namespace

std::string builtinAsPtx(StringRef intrinsic) {
  std::string name = intrinsic.drop_front(StringRef("llvm.nvvm.").size()).str();
  if (name.ends_with(".f") || name.ends_with(".d"))
    name.replace(name.size() - 1, 1, name.back() == 'f' ? "f32" : "f64");
  for (const Spelling &spelling : spellings)
    if (Regex pattern(std::string("^") + spelling.pattern + "$"); pattern.match(name))
      return "{ .reg .pred p; " + pattern.sub(spelling.ptx, name) + " }";
  return conversion(name);
}

} // namespace chip::ptx
