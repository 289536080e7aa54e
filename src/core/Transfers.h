// Copies, fills and waits on values: by the host where that is possible and quicker, and otherwise by the driver.
#pragma once

#include "core/Command.h"
#include "core/Timeline.h"

namespace chip {

enum class Timing {
  /// All memory is touched in stream order.
  InOrder,
  /// As in CUDA, pageable memory is touched before the call returns, and a copy within host memory is complete.
  Async,
  /// The copy is complete when the call returns, unless it stays within one device's own memory.
  Blocking,
};

void validateTransfer(const CopyCommand &copy);
void validateTransfer(const FillCommand &fill);
void validateTransfer(const WaitValueCommand &wait);

// These validate too.
void submitCopy(Timeline &timeline, CopyCommand copy, Timing timing);
void submitFill(Timeline &timeline, FillCommand fill);
void submitWait(Timeline &timeline, WaitValueCommand wait);

} // namespace chip
