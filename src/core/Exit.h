// At exit the runtime waits for queued work and prints what kernels wrote, and stays usable for static destructors.
#pragma once

namespace chip {

/// Called once drivers have loaded, so that this happens before they shut down.
void prepareForExit();

} // namespace chip
