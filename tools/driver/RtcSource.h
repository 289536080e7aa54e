// A run-time compilation's source and headers, as files that Clang can read.
#pragma once

#include "Request.h"
#include "image/RtcProtocol.h"

namespace chip::driver {

class RtcSource {
public:
  /// Takes the macros and forced includes out of `request`. They follow our own headers, so that -DT=float is harmless.
  RtcSource(const RtcRequest &program, Request &request);
  RtcSource(const RtcSource &) = delete;
  ~RtcSource();

  /// The variable that holds the address of name expression `index`.
  static std::string holderOf(size_t index) { return "__chip_name_" + std::to_string(index); }

  /// Private, and removed with this object.
  std::string folder;
  /// For Clang: where the headers are, and the source.
  Words arguments;
  /// The paths that Clang knows the headers by.
  Words headers;
};

} // namespace chip::driver
