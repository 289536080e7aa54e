// From what Clang makes of device code to the stored form.
#pragma once

#include "image/Manifest.h"

#include <llvm/IR/Module.h>

namespace chip {

/// What every lowering pass is given.
struct Lowering {
  /// The folder with device.bc.
  std::string libraryFolder;
  /// Source lines in this folder are reported as those of their callers.
  std::string includeFolder;
  bool keepSourceLines = false;
  /// Float functions that have a fast version use it.
  bool fastFunctions = false;
  bool approximateDivision = false;
  bool approximateSquareRoot = false;

  Manifest manifest;
  std::vector<std::string> warnings;
};

/// Leaves `module` ready for storeSpirv, and fills in the manifest. Throws std::runtime_error for a program that no
/// compiler would take, such as one that calls an undefined function.
void lowerModule(llvm::Module &module, Lowering &lowering);

} // namespace chip
