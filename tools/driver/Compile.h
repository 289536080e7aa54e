#pragma once

#include "Request.h"

namespace chip::driver {

/// Takes one source as far as the request's action, or to an object. An empty `output` is the standard output.
void compile(const Request &request, const Input &source, const std::string &output);

} // namespace chip::driver
