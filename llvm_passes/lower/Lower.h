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

  Manifest manifest;
  std::vector<std::string> warnings;
};

/// A module with this flag keeps its source lines.
constexpr const char *keepSourceLinesFlag = "chip-source-lines";

/// A function with this attribute flushes denormal floats on every device, even where that costs time.
constexpr const char *flushDenormalsAttribute = "chip-flush-denormals";

/// What may be approximated in single precision.
struct Approximations {
  bool functions = false, division = false, squareRoot = false;
};

/// Marks one source's operations, so that the choice lasts through a link with other sources.
void relaxMath(llvm::Module &module, Approximations allowed);

/// Makes one source's printf print nothing for a null string, and return the length of its text, or 0 if `buffered`.
void adoptHipPrintf(llvm::Module &module, bool buffered);

/// Leaves `module` ready for storeSpirv, and fills in the manifest. Throws std::runtime_error for a program that no
/// compiler would take, such as one that calls an undefined function.
void lowerModule(llvm::Module &module, Lowering &lowering);

} // namespace chip
