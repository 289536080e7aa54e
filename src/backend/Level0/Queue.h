#pragma once

#include "backend/Level0/Session.h"

namespace chip::backend::level0 {

std::unique_ptr<Queue> createQueue(Session &session, int priority);

} // namespace chip::backend::level0
