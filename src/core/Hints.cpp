#include "core/Hints.h"

namespace chip {

void Hints::forPages(const void *address, size_t bytes, const std::function<void(PageAdvice &)> &use) {
  constexpr uintptr_t pageBytes = 4096;
  auto first = reinterpret_cast<uintptr_t>(address);
  std::lock_guard lock(mutex);
  auto splitAt = [&](uintptr_t page) { return runs.emplace(page, std::prev(runs.upper_bound(page))->second).first; };
  auto end = splitAt((first + bytes - 1) / pageBytes + 1);
  for (auto run = splitAt(first / pageBytes); run != end; ++run)
    use(run->second);
}

} // namespace chip
