// The conversation between the runtime and `chip-jit --serve`.
#pragma once

#include "image/Capabilities.h"
#include "image/Frames.h"
#include "image/Variant.h"

#include <array>

namespace chip {

struct KernelVariant {
  std::string kernel;
  Variant variant;

  bool operator==(const KernelVariant &) const = default;
};

/// All that decides what chip-jit answers: its request, and the core of a cache entry's identity.
struct JitKey {
  /// FatBinary::hash.
  std::array<uint64_t, 2> module{};
  std::string kernel;
  Variant variant;
  Capabilities capabilities;
  /// If not empty, asks instead for one kernel that runs these as image/SequenceAbi.h describes.
  std::vector<KernelVariant> sequence;
};

struct JitReply {
  enum Status {
    Compiled,
    /// The kernel needs something that the device lacks; `message` names it.
    Unsupported,
    Failed,
  };
  Status status = Compiled;
  std::string message;
  CompiledKernel kernel;
};

/// Equal keys give equal bytes.
Bytes encode(const JitKey &key);
Bytes encode(const CompiledKernel &kernel);
/// Throws ProtocolError.
CompiledKernel decodeKernel(ByteView bytes);

/// One exchange with a helper that has been greeted. `fatBinary` is sent only if it asks. Throws ProtocolError.
JitReply requestKernel(int socket, const JitKey &key, ByteView fatBinary);

/// `fetchModule` asks the client for the key's fat binary.
using JitHandler = std::function<JitReply(const JitKey &key, const std::function<Bytes()> &fetchModule)>;

/// See serveRequests().
[[noreturn]] void serveKernels(int socket, const JitHandler &handler);

} // namespace chip
