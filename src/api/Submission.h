// What the entry points that give a stream work share.
#pragma once

#include "api/Api.h"
#include "core/Stream.h"

namespace chip::api {

inline Stream &streamFor(hipStream_t stream) { return streamOf(explicitStream(stream)); }

/// Throws InvalidMemcpyDirection for a value that is no kind.
void checkCopyKind(hipMemcpyKind kind);
/// The same, and refuses an end that `kind` puts on a device but that no allocation holds, such as a freed one.
void checkCopyEnds(const void *to, const void *from, hipMemcpyKind kind);

/// The device address of `bytes` at `offset` in a variable. `kind` is that of a copy to it, if `written`, or from it.
void *symbolRange(Device &device, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind, bool written);

/// A fill with the semantics of hipMemset: the caller waits only for memory that the host can see.
void fillInNullStream(const FillCommand &fill);

/// `arguments` points to each of the kernel's arguments.
void launchWithArguments(Function &function, const LaunchConfig &config, void *const *arguments, Stream &stream);

} // namespace chip::api
