#include "support/Files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Signals.h>

#include <stdexcept>

using namespace llvm;

namespace chip {

std::string readFile(const std::string &path) {
  auto buffer = MemoryBuffer::getFile(path, false, false);
  if (!buffer)
    throw std::runtime_error("cannot read " + path + ": " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

void writeFile(const std::string &path, function_ref<void(raw_ostream &)> write) {
  Error problem = writeToOutput(path, [&](raw_ostream &stream) -> Error {
    write(stream);
    stream.flush();
    if (stream.get_kind() != raw_ostream::OStreamKind::OK_FDStream)
      return Error::success();
    // A stream that is destroyed with an error pending ends the process.
    auto &file = static_cast<raw_fd_ostream &>(stream);
    std::error_code code = file.error();
    file.clear_error();
    return errorCodeToError(code);
  });
  if (problem)
    throw std::runtime_error("cannot write " + path + ": " + errorToErrorCode(std::move(problem)).message());
}

TemporaryFile::TemporaryFile(StringRef suffix) {
  SmallString<128> made;
  if (std::error_code problem = sys::fs::createTemporaryFile("chip", suffix, made))
    throw std::runtime_error("cannot create a temporary file: " + problem.message());
  path = made.str();
  sys::RemoveFileOnSignal(path);
}

TemporaryFile::~TemporaryFile() {
  std::remove(path.c_str());
  sys::DontRemoveFileOnSignal(path);
}

} // namespace chip
