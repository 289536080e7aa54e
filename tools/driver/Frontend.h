// Clang's command lines for the two sides of a kernel source. Each still needs its action, output and source.
#pragma once

#include "Request.h"

namespace chip::driver {

/// `unit` tells this compilation from every other in a program.
Words hostSide(const Request &request, const std::string &unit);
Words deviceSide(const Request &request, const std::string &unit);
/// With other flags in place of those that include the dialect's first header.
Words deviceSide(const Request &request, const std::string &unit, const Words &prelude);

/// The host compiler's, for a source without kernels. It has the language.
Words plainSource(const Request &request, const Input &source);

} // namespace chip::driver
