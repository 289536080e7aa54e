#pragma once

#include <llvm/IR/Module.h>

namespace chip {

/// Links in, as internal functions, what `module` needs of the bitcode file `path`. Returns whether it needed any.
bool linkLibrary(llvm::Module &module, const std::string &path);

} // namespace chip
