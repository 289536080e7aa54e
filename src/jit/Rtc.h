// Run-time compilation of source code, by the compiler driver in a process of its own.
#pragma once

#include "image/RtcProtocol.h"

namespace chip::jit {

/// Answers from the disk cache while every file that the compiler read is unchanged. A compiler that is missing or
/// crashes is a failed reply.
RtcReply compileSource(const RtcRequest &request);

} // namespace chip::jit
