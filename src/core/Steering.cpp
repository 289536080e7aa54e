#include "core/Steering.h"

#include "core/DeviceServices.h"

namespace chip {

void steer(Stream &stream, std::function<void(Stream &own)> work) {
  Timeline &held = stream.begin();
  held.callOnHost([&held, work = std::move(work)] {
    // What earlier kernels printed comes first.
    held.device().services().collectFromHeld(held);
    auto own = Stream::create(held.device(), Stream::Kind::NonBlocking, held.priority());
    work(*own);
    settle(*own);
  });
}

void settle(Stream &own) {
  own.timeline().finish();
  own.device().services().collect();
  own.device().checkHealth();
}

} // namespace chip
