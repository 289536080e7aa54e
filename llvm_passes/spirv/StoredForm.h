// The flat form as valid SPIR-V, and back, with nothing lost that the JIT can use.
#pragma once

#include "image/Bytes.h"

#include <llvm/IR/Module.h>

namespace chip {

constexpr const char *flatTriple = "nvptx64-nvidia-cuda";
constexpr const char *flatLayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";

/// `module` is lowered: its calls are direct, and its variables are shared ones. It is changed on the way.
Bytes storeSpirv(llvm::Module &module);

/// Gives the flat form back. Kernels have the calling convention SPIR_KERNEL and the manifest's names. With a
/// `kernel`, only that one and what it reaches are read, at a cost that hardly depends on the size of the rest.
std::unique_ptr<llvm::Module> loadSpirv(ByteView spirv, llvm::LLVMContext &context, llvm::StringRef kernel = {});

} // namespace chip
