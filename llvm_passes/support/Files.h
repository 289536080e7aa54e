// File access that throws std::runtime_error, naming the file and the cause.
#pragma once

#include <llvm/Support/raw_ostream.h>

namespace chip {

std::string readFile(const std::string &path);

/// The file appears whole or not at all.
void writeFile(const std::string &path, llvm::function_ref<void(llvm::raw_ostream &)> write);

/// An empty file that lasts as long as this object.
struct TemporaryFile {
  explicit TemporaryFile(llvm::StringRef suffix);
  TemporaryFile(const TemporaryFile &) = delete;
  ~TemporaryFile();

  std::string path;
};

} // namespace chip
