// The host's side of CHIP_SANITIZE=memory.
#pragma once

#include "core/Memory.h"

#include <string>
#include <vector>

namespace chip::sanitizer {

/// An abi::AllocationTable of what is allocated now, in `device`'s memory. Launches share one while nothing changes.
std::shared_ptr<const Buffer> allocationTable(Device &device);

std::string hexadecimal(uint64_t address);

void noteRelease(const Allocation &allocation);
/// Where `address` is, seen from the nearest allocation that exists or was freed.
std::string describeAddress(uint64_t address);

void noteSourceFiles(const std::vector<std::string> &names);
/// From its sourceFileId.
std::string sourceFile(uint64_t id);

} // namespace chip::sanitizer
