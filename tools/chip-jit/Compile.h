// One kernel through the whole pipeline.
#pragma once

#include "image/FatBinary.h"
#include "image/JitProtocol.h"

namespace chip {

struct JitSettings {
  std::string libraryFolder;
  /// If not empty, the IR is checked and written there after each pass.
  std::string dumpFolder;
};

/// Short and harmless, and different for each kernel.
std::string fileNameFor(const std::string &kernel);

/// Throws nothing: a failure is in the reply.
JitReply compileKernel(const FatBinary &binary, const JitKey &key, const JitSettings &settings);

} // namespace chip
