#include "image/JitProtocol.h"

#include "image/Cbor.h"

#include <nlohmann/json.hpp>

using nlohmann::json;

template <> struct nlohmann::adl_serializer<std::optional<chip::Dim3>> {
  static void to_json(json &out, const std::optional<chip::Dim3> &extent) {
    if (extent)
      out = {extent->x, extent->y, extent->z};
  }
  static void from_json(const json &in, std::optional<chip::Dim3> &extent) {
    if (!in.is_null())
      extent = chip::Dim3{in.at(0), in.at(1), in.at(2)};
  }
};

namespace chip {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Capabilities, mode, spirvMinor, spirvExtensions, computeCapability, fp64, fp16,
                                   int64Atomics, floatAtomics, genericAddressSpace, subgroups, exactDivideSqrt,
                                   vectorizer, maskedIntrinsics, vectorBits, maxThreadsPerGroup, localMemoryBytes,
                                   maxParameterBytes, computeUnits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownValue, offset, size, bits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variant, block, dynamicSharedBytes, cooperative, stackBytes, checkMemory,
                                   smallAllocations, grid, values, alignedPointers, distinctPointers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelVariant, kernel, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JitKey, module, kernel, variant, capabilities, sequence)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchShape, itemPerBlock, linearItems, blocksPerGroup, parametersInMemory, groups,
                                   reversible, frameBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScalarSlot, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PointerSlot, offset, written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Opportunities, scalars, pointers)

namespace {

enum Message : uint8_t { Key, WantModule, Module, Kernel, Unsupported, Failed };

template <class Convert> auto decode(ByteView bytes, Convert convert) {
  if (!isShallowCbor(bytes))
    throw ProtocolError("a message is malformed");
  try {
    return convert(json::from_cbor(bytes.begin(), bytes.end()));
  } catch (const json::exception &problem) {
    throw ProtocolError(problem.what());
  }
}

} // namespace

Bytes encode(const JitKey &key) { return json::to_cbor(key); }

Bytes encode(const CompiledKernel &kernel) {
  return json::to_cbor(
      json::array({json::binary(kernel.code), kernel.shape, kernel.opportunities, kernel.remarks, kernel.sourceFiles}));
}

CompiledKernel decodeKernel(ByteView bytes) {
  return decode(bytes, [](const json &parts) {
    return CompiledKernel{parts.at(0).get_binary(), parts.at(1), parts.at(2), parts.at(3), parts.at(4)};
  });
}

JitReply requestKernel(int socket, const JitKey &key, ByteView fatBinary) {
  sendFrame(socket, Message::Key, encode(key));
  Frame frame = receiveFrame(socket);
  if (frame.kind == Message::WantModule) {
    sendFrame(socket, Message::Module, fatBinary);
    frame = receiveFrame(socket);
  }
  if (frame.kind == Message::Kernel)
    return {JitReply::Compiled, {}, decodeKernel(frame.body)};
  return {frame.kind == Message::Unsupported ? JitReply::Unsupported : JitReply::Failed,
          {frame.body.begin(), frame.body.end()}};
}

void serveKernels(int socket, const JitHandler &handler) {
  auto fetchModule = [&] {
    sendFrame(socket, Message::WantModule, {});
    return receiveFrame(socket).body;
  };
  serveRequests(socket, [&] {
    JitKey key = decode(receiveFrame(socket).body, [](const json &value) { return value.get<JitKey>(); });
    JitReply reply = handler(key, fetchModule);
    if (reply.status == JitReply::Compiled)
      sendFrame(socket, Message::Kernel, encode(reply.kernel));
    else
      sendFrame(socket, reply.status == JitReply::Unsupported ? Message::Unsupported : Message::Failed,
                Bytes(reply.message.begin(), reply.message.end()));
  });
}

} // namespace chip
