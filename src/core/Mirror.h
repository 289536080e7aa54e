#pragma once

#include "core/Memory.h"

#include <vector>

namespace chip {

/// A pinned copy of registered memory that kernels cannot reach. Only the bytes that one side has changed are carried
/// to the other, so host and kernels may write different parts at once.
class Mirror {
public:
  explicit Mirror(const Allocation &registered);

  std::byte *deviceAddress() const { return copy.data(); }
  void push() { carry(original, copy.data()); }
  void pull() { carry(copy.data(), original); }

private:
  void carry(const std::byte *from, std::byte *to);

  std::byte *original;
  Buffer copy;
  /// What the two last agreed on.
  std::vector<std::byte> common;
};

} // namespace chip
