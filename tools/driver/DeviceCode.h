// From Clang's bitcode to a fat binary.
#pragma once

#include "Request.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

#include <memory>

namespace chip::driver {

/// A context in which LLVM's errors become `problem`, and do not end the process.
std::unique_ptr<llvm::LLVMContext> makeContext(std::string &problem);

std::unique_ptr<llvm::Module> parseBitcode(const std::string &bitcode, llvm::LLVMContext &context);

/// Notes the request's device options in the module, where they last until it is lowered, alone or after a link.
void applyOptions(llvm::Module &module, const Request &request);

/// Prints the lowering's warnings, and keeps `name`.spv if the request says so.
std::string makeFatBinary(const Request &request, llvm::Module &module, const std::string &name);

/// The manifest as comments, and the code as the JIT reads it.
std::string disassemble(const std::string &fatBinary);

} // namespace chip::driver
