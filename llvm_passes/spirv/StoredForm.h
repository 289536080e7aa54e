// The flat form as valid SPIR-V, and back, with nothing lost that the JIT can use.
#pragma once

#include "image/Bytes.h"

#include <llvm/IR/Module.h>

namespace chip {

/// Leaves `module` unusable. `libraryFolder` holds llvm-spirv.
Bytes storeSpirv(llvm::Module &module, const std::string &libraryFolder);

/// Gives the flat form back. Kernels have the calling convention SPIR_KERNEL and the manifest's names. With a
/// `kernel`, only that one and what it reaches are read, at a cost that hardly depends on the size of the rest.
std::unique_ptr<llvm::Module> loadSpirv(ByteView spirv, llvm::LLVMContext &context, const std::string &libraryFolder,
                                        llvm::StringRef kernel = {});

} // namespace chip
