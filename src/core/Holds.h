// The places where a timeline stands still until a host call returns: one of its own, or one that it waits for.
#pragma once

#include "backend/Backend.h"

#include <atomic>
#include <deque>
#include <map>

namespace chip {

/// Its timeline's lock guards all but release().
class Holds {
public:
  /// The last call of each timeline that must return. A timeline's calls return in order.
  using Calls = std::map<const Holds *, uint64_t>;

  struct Hold {
    uint64_t sequence;
    /// The end of the earlier work; null if that is done.
    std::shared_ptr<backend::Signal> before;
    /// With those of the earlier holds.
    Calls calls;
  };

  void add(Hold hold);
  /// This timeline's call with that number has returned.
  void release(uint64_t sequence) { released = sequence; }

  /// Null if all of the work can run.
  const Hold *first();
  /// Empty if the work up to `sequence` can run.
  Calls callsBefore(uint64_t sequence);

private:
  std::deque<Hold> holds;
  std::atomic<uint64_t> released{0};
};

} // namespace chip
