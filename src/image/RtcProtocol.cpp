#include "image/RtcProtocol.h"

#include <nlohmann/json.hpp>

using nlohmann::json;

namespace chip {

// Code travels in strings, which CBOR carries byte for byte.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RtcFile, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RtcRequest, cuda, source, headers, options, nameExpressions, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RtcReply, status, log, code, relocatable, loweredNames, dependencies)

Bytes encode(const RtcRequest &request) { return json::to_cbor(request); }
Bytes encode(const RtcReply &reply) { return json::to_cbor(reply); }

RtcRequest decodeRtcRequest(ByteView bytes) { return json::from_cbor(bytes.begin(), bytes.end()); }
RtcReply decodeRtcReply(ByteView bytes) { return json::from_cbor(bytes.begin(), bytes.end()); }

} // namespace chip
