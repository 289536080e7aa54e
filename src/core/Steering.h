// Work that depends on what kernels have computed. No driver decides such things, so the host does, in stream order.
#pragma once

#include "core/Stream.h"

namespace chip {

/// Holds `stream` while `work` submits to a stream of its own, on another thread, and until that stream is done.
void steer(Stream &stream, std::function<void(Stream &own)> work);

/// Waits for such a stream, so that what its kernels wrote can be read. Throws if one of them failed.
void settle(Stream &own);

} // namespace chip
