// Runs llvm-spirv. Its refusal or crash is a std::runtime_error with what it printed.
#pragma once

#include "image/Bytes.h"

#include <llvm/IR/Module.h>

namespace chip {

struct SpirvOptions {
  /// The output's version is at most 1.minorVersion.
  uint32_t minorVersion = 0;
  std::vector<std::string> extensions;
  /// Prefixes of intrinsics to import by name, such as "llvm.masked.".
  std::vector<std::string> importedIntrinsics;
};

/// `module` has SPIR's address spaces. `libraryFolder` holds llvm-spirv.
Bytes translateToSpirv(const llvm::Module &module, const SpirvOptions &options, const std::string &libraryFolder);

} // namespace chip
