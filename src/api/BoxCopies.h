// Copies that a structure describes.
#pragma once

#include "api/Api.h"
#include "core/Command.h"

namespace chip::api {

CopyCommand copyOf(const hipMemcpy3DParms &copy);

/// The driver API's description in the runtime API's terms, and back.
hipMemcpy3DParms runtimeFormOf(const HIP_MEMCPY3D &copy);
HIP_MEMCPY3D driverFormOf(const hipMemcpy3DParms &copy);

/// A description that copyOf() turns into `copy`.
hipMemcpy3DParms describe(const CopyCommand &copy);

} // namespace chip::api
