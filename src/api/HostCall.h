#pragma once

#include "api/Api.h"

namespace chip::api {

/// What a HostCommand holds for a program's host function, so that a graph's node can give it back.
struct HostCall : hipHostNodeParams {
  void operator()() const { fn(userData); }
};

} // namespace chip::api
