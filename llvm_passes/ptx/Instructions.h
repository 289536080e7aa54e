// The table of PTX instructions, in parts.
#pragma once

#include "ptx/Operation.h"

namespace chip::ptx {

/// Sets of types. Each row of the table takes those of an instruction's first type that it names.
enum Types : unsigned {
  Untyped = 1,
  Pred = 2,
  Int8 = 4,
  Int16 = 8,
  Int32 = 16,
  Int64 = 32,
  IntPair = 64,
  Narrow = 128,
  Single = 256,
  Double = 512,
  TensorFloat = 1024,
  Words = Int32 | Int64,
  Integers = Int16 | Words,
  Wide = Single | Double,
  Reals = Narrow | Wide,
  Numbers = Int8 | Integers | Reals,
};

struct Row {
  const char *name;
  unsigned types;
  /// The most that any form has.
  unsigned operands;
  void (*translate)(Operation &);
};

llvm::ArrayRef<Row> integerRows(), bitRows(), realRows(), conversionRows(), comparisonRows(), memoryRows(),
    synchronizationRows(), videoRows(), matrixRows();
llvm::ArrayRef<llvm::ArrayRef<Row>> table();

/// Emits what the table says for `operation`.
void translate(Operation &operation);

void arriveAtNamedBarrier(Operation &operation, bool waits);
void clearNamedBarriers(llvm::Module &module);

/// Null if there is no such register.
Value *specialRegister(Operation &operation, const Operand &name);

/// PTX with the meaning of an llvm.nvvm.* intrinsic, whose results and then arguments are $0, $1 and so on. Empty if
/// there is none.
std::string builtinAsPtx(StringRef intrinsic);

} // namespace chip::ptx
