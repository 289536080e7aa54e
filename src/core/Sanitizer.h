// The host's side of CHIP_SANITIZE=memory.
#pragma once

#include "core/Memory.h"

#include <functional>
#include <string>
#include <vector>

namespace chip::sanitizer {

/// Mark the runtime's own allocations: the tables, which must not list themselves, and the heap.
constexpr unsigned tableFlags = 1, heapFlags = 2;

/// An abi::AllocationTable of what is allocated now, in `device`'s memory. Launches share one while nothing changes.
std::shared_ptr<const Buffer> allocationTable(Device &device);

std::string hexadecimal(uint64_t address);

/// With room after it, so that an overrun does not land in the next allocation.
size_t paddedBytes(size_t bytes);
/// Calls `release`, which must not throw, only after much else has been freed, so that stale pointers stay illegal.
void quarantine(size_t bytes, std::function<void()> release);
void emptyQuarantine();

void noteRelease(const Allocation &allocation);
/// Where `address` is, seen from the nearest allocation that exists or was freed.
std::string describeAddress(uint64_t address);

void noteSourceFiles(const std::vector<std::string> &names);
/// From its sourceFileId.
std::string sourceFile(uint64_t id);

} // namespace chip::sanitizer
