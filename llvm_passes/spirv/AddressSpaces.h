// From the address spaces of the flat form to SPIR's.
#pragma once

#include <llvm/IR/Module.h>

namespace chip {

enum SpirSpace : unsigned { SpirPrivate = 0, SpirGlobal = 1, SpirConstant = 2, SpirLocal = 3, SpirGeneric = 4 };

/// Gives every pointer the address space `map(its space)`, by way of remapTypes.
void remapAddressSpaces(llvm::Module &module, llvm::function_ref<unsigned(unsigned)> map);

/// Flat pointers become generic, and the module gets the spir64 triple and calling conventions. A kernel is a function
/// with the calling convention SPIR_KERNEL, in both forms.
void mapToSpir(llvm::Module &module);

} // namespace chip
