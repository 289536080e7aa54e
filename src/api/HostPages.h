#pragma once

#include <cstdint>
#include <sys/mman.h>
#include <unistd.h>

namespace chip::api {

/// Whether the process has every page of the range.
inline bool isMapped(const void *pointer, size_t bytes) {
  size_t lead = reinterpret_cast<uintptr_t>(pointer) % getpagesize();
  // This call fails for a page that is not mapped, and otherwise does nothing.
  return bytes <= INTPTR_MAX &&
         msync(static_cast<char *>(const_cast<void *>(pointer)) - lead, bytes + lead, MS_ASYNC) == 0;
}

} // namespace chip::api
