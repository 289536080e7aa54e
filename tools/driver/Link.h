#pragma once

#include "Request.h"

namespace chip::driver {

/// Compiles the sources, and makes of all inputs what the request's action says: a program, a library, or the object
/// of a device link.
void link(const Request &request);

} // namespace chip::driver
