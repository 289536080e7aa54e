#include "core/CodeObjectFile.h"

#include "support/Error.h"

#include <filesystem>
#include <fstream>

namespace chip {

Bytes readCodeObject(const char *path) {
  std::error_code error;
  size_t size = std::filesystem::file_size(path, error);
  std::ifstream file;
  if (!error)
    file.open(path, std::ios::binary);
  if (!file.is_open())
    fail(Status::FileNotFound, "cannot read ", path);
  require(size <= maxCodeObjectBytes, "a code object is at most 1 GiB", Status::InvalidImage);
  Bytes bytes(size);
  file.read(reinterpret_cast<char *>(bytes.data()), size);
  return bytes;
}

} // namespace chip
