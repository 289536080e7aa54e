#include "core/Holds.h"

#include <algorithm>

namespace chip {

void Holds::add(Hold hold) {
  if (first())
    for (auto [origin, sequence] : holds.back().calls)
      hold.calls[origin] = std::max(hold.calls[origin], sequence);
  holds.push_back(std::move(hold));
}

const Holds::Hold *Holds::first() {
  auto returned = [](const auto &call) { return call.first->released >= call.second; };
  while (!holds.empty() && std::ranges::all_of(holds.front().calls, returned))
    holds.pop_front();
  return holds.empty() ? nullptr : &holds.front();
}

Holds::Calls Holds::callsBefore(uint64_t sequence) {
  first();
  auto after = std::ranges::upper_bound(holds, sequence, {}, &Hold::sequence);
  return after == holds.begin() ? Calls() : std::prev(after)->calls;
}

} // namespace chip
