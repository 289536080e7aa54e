#include "core/Steering.h"

#include "core/DeviceServices.h"

namespace chip {

void steer(Stream &stream, std::function<void(Stream &own)> work) {
  stream.begin().callOnHost([&device = stream.device(), priority = stream.priority(), work = std::move(work)] {
    auto own = Stream::create(device, Stream::Kind::NonBlocking, priority);
    // What earlier kernels printed comes first.
    settle(*own);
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
