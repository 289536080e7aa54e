// Compiling a program's kernels without running it.
#pragma once

#include "Compile.h"

namespace chip {

struct OfflineJob {
  /// A program, library, object file or code object.
  std::string input;
  /// Only kernels whose mangled or demangled names contain this.
  std::string kernel;
  /// If not empty, each kernel's SPIR-V or PTX is written there.
  std::string outputFolder;
  Variant variant;
  Capabilities capabilities;
};

/// Prints a line for each kernel, and returns whether all of them compiled.
bool compileOffline(const OfflineJob &job, const JitSettings &settings);

} // namespace chip
