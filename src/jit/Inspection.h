// What a user can see of compilations.
#pragma once

#include "image/JitProtocol.h"

#include <future>

namespace chip::jit {

/// Says on a terminal that a compilation is slow, unless the result is destroyed first.
std::promise<void> announceIfSlow(const std::string &kernel);

/// Logs the JIT's remarks, and saves the code where CHIP_DUMP_SPIRV asks. `entry` is its name in the cache.
void describe(const JitKey &key, const std::string &entry, const CompiledKernel &compiled);

} // namespace chip::jit
