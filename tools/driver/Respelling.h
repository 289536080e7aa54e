// Spellings that nvcc takes and Clang does not.
#pragma once

#include "Request.h"
#include "support/Files.h"

#include <list>

namespace chip::driver {

/// Corrected copies of a source and of the headers that it includes by quoted name.
class Respelling {
public:
  Respelling(const Request &request, const std::string &source);

  /// Make Clang read the copies under the originals' names. Empty for nearly every source.
  Words flags;

private:
  std::list<TemporaryFile> copies;
};

} // namespace chip::driver
