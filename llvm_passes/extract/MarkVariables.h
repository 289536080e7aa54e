#pragma once

#include "image/Manifest.h"

#include <llvm/IR/Module.h>

#include <optional>

namespace chip {

/// In a module as it was stored: gives each variable a segment address of its own, by which checkAccesses knows it.
void markVariables(llvm::Module &module, const Manifest &manifest);

struct VariablePlace {
  uint64_t offset;
  uint32_t size;
};
/// The variable for which markVariables made the segment address `object`.
std::optional<VariablePlace> markedVariable(const llvm::Value &object);

} // namespace chip
