// The runtime's own threads.
#pragma once

#include <functional>
#include <memory>

namespace chip {

/// Runs tasks, which must not throw, in order. Its thread takes no signals, and exists only while there is recent work.
class Worker {
public:
  Worker();
  void post(std::function<void()> task);

private:
  struct State;
  std::shared_ptr<State> state;
};

/// Calls `body(begin, end)` over [0, count), on several threads where `bytesEach` makes that worth while.
void forRanges(size_t count, size_t bytesEach, const std::function<void(size_t, size_t)> &body);

} // namespace chip
