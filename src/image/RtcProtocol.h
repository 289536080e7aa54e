// What the runtime and `hipcc --serve-rtc` say to each other: one request, then one reply, each ended by closing.
#pragma once

#include "image/Bytes.h"

#include <string>

namespace chip {

struct RtcFile {
  std::string name, text;
};

struct RtcRequest {
  bool cuda = false;
  RtcFile source;
  std::vector<RtcFile> headers;
  std::vector<std::string> options, nameExpressions;
  /// Relocatable code to link, in place of a source.
  std::vector<std::string> parts;
};

struct RtcReply {
  enum Status { Compiled, Failed, InvalidOption } status = Failed;
  std::string log;
  std::string code;
  /// The code is for a link, and cannot be loaded as it is.
  bool relocatable = false;
  /// One for each name expression.
  std::vector<std::string> loweredNames;
  /// The files that were read, and the user's folders that were searched.
  std::vector<std::string> dependencies;
};

/// Equal values give equal bytes.
Bytes encode(const RtcRequest &request);
Bytes encode(const RtcReply &reply);

/// These throw std::exception for other bytes.
RtcRequest decodeRtcRequest(ByteView bytes);
RtcReply decodeRtcReply(ByteView bytes);

} // namespace chip
