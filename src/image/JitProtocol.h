// The conversation between the runtime and `chip-jit --serve`, over a stream socket that is the latter's standard
// input.
#pragma once

#include "image/Capabilities.h"
#include "image/Variant.h"

#include <array>
#include <functional>
#include <stdexcept>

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

/// The other side has gone, timed out, or sent something that cannot be read.
struct ProtocolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Equal keys give equal bytes.
Bytes encode(const JitKey &key);
Bytes encode(const CompiledKernel &kernel);
/// Throws ProtocolError.
CompiledKernel decodeKernel(ByteView bytes);

/// One exchange, which blocks for as long as the socket's own timeouts allow and raises no SIGPIPE. `fatBinary` is sent
/// only if the server asks for it. Throws ProtocolError, after which the socket is useless.
JitReply requestKernel(int socket, const JitKey &key, ByteView fatBinary);

/// `fetchModule` asks the client for the key's fat binary.
using JitHandler = std::function<JitReply(const JitKey &key, const std::function<Bytes()> &fetchModule)>;

/// Answers requests, one at a time, until the client goes.
void serveKernels(int socket, const JitHandler &handler);

} // namespace chip
