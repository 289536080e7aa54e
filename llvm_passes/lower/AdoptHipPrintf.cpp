#include "image/PrintfFormat.h"
#include "lower/Lower.h"
#include "support/Builtins.h"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace chip {
namespace {

bool mayPrintString(const Value *format) {
  StringRef text;
  abi::FormatScanner scanner;
  return !getConstantStringInfo(format, text) ||
         any_of(text, [&](char letter) { return scanner.next(letter) == abi::FormatStep::String; });
}

} // namespace

void adoptHipPrintf(Module &module, bool buffered) {
  for (CallInst *call : callsOf(module, "vprintf")) {
    Value *format = call->getArgOperand(0), *arguments = call->getArgOperand(1);
    IRBuilder<> builder(call);
    // Clang packs printf's arguments on the stack, where they may be changed.
    if (isa<AllocaInst>(arguments) && mayPrintString(format))
      createCall(builder, "__chip_blank_null_strings", builder.getVoidTy(), {format, arguments});
    if (!call->use_empty())
      call->replaceAllUsesWith(
          buffered ? builder.CreateSExt(builder.CreateIsNull(format), call->getType())
                   : createCall(builder, "__chip_printed_length", call->getType(), {format, arguments}));
  }
}

} // namespace chip
