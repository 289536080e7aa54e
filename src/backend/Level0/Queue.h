#pragma once

#include "backend/Level0/Session.h"

namespace chip::backend::level0 {

/// Works on the immediate list `adopted`, unless that is null.
std::unique_ptr<Queue> createQueue(Session &session, int priority, ze_command_list_handle_t adopted);

} // namespace chip::backend::level0
