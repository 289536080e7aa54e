// Between the address spaces of the flat form and SPIR's.
#pragma once

#include <llvm/IR/Module.h>

namespace chip {

enum SpirSpace : unsigned { SpirPrivate = 0, SpirGlobal = 1, SpirConstant = 2, SpirLocal = 3, SpirGeneric = 4 };

/// Gives every pointer the address space `map(its space)`, in types, constants, attributes and intrinsics' names.
/// Globals, functions and instructions are replaced, so pointers to them do not survive. Allocas stay in space 0, and
/// so do byval parameters of kernels; where space 0 moves, a cast follows them.
void remapAddressSpaces(llvm::Module &module, llvm::function_ref<unsigned(unsigned)> map);

/// Flat pointers become generic, and the module gets the spir64 triple and calling conventions. A kernel is a function
/// with the calling convention SPIR_KERNEL, in both forms.
void mapToSpir(llvm::Module &module);

/// Private and generic pointers become flat, and the module gets the nvptx64 triple.
void mapToFlat(llvm::Module &module);

} // namespace chip
