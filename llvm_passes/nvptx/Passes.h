// The passes of compileToPtx.
#pragma once

#include "nvptx/Ptx.h"

#include <llvm/IR/IRBuilder.h>

namespace chip {

void lowerBuiltinsToPtx(llvm::Module &module, Target &target);
/// Unrolls the loops that keep a small local array out of registers.
void unrollOverLocalArrays(llvm::Module &module, Target &target);
/// Where the grid is known to leave the device half empty, trades registers for loads in flight.
void unrollForSmallGrid(llvm::Module &module, Target &target);
/// A switch that only chooses values becomes selects.
void flattenSwitches(llvm::Module &module, Target &target);
/// Doubles are divided by a constant with three multiplications, to the same bits.
void divideByConstants(llvm::Module &module, Target &target);
/// Starts loads before the branches that precede them, which the driver's compiler never does.
void hoistLoads(llvm::Module &module, Target &target);
void recomputeAfterBarriers(llvm::Module &module, Target &target);
/// Lets a launch run its blocks from the last to the first.
void reverseBlocks(llvm::Module &module, Target &target);
/// Uses the single instructions that LLVM would expand into several.
void selectPtxInstructions(llvm::Module &module, Target &target);

/// The most threads that a multiprocessor gets; none where the grid is unknown.
std::optional<uint64_t> threadsPerUnit(const Target &target);

/// An instruction without effects. In `text`, $0 is the result.
llvm::Value *createInstruction(llvm::IRBuilderBase &builder, llvm::StringRef text, llvm::Type *result,
                               llvm::ArrayRef<llvm::Value *> operands);

} // namespace chip
