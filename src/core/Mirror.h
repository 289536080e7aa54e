// Memory that has one copy for the host and one for the device. Only the bytes that one side has changed are carried to
// the other, so host and kernels may write different parts at once.
#pragma once

#include "backend/Backend.h"
#include "core/Memory.h"

namespace chip {

/// A pinned copy of registered memory that kernels cannot reach.
class Mirror {
public:
  explicit Mirror(const Allocation &registered);

  std::byte *deviceAddress() const { return copy.data(); }
  void push();
  void pull();

private:
  std::byte *original;
  Buffer copy;
  /// What the two last agreed on.
  std::vector<std::byte> common;
};

/// A driver's buffer, and the unrelated memory that the host has at the buffer's address.
class BufferMirror {
public:
  /// Zeroes both.
  BufferMirror(backend::Queue &queue, std::byte *address, size_t bytes);

  /// `inUse` says that the device may have changes of its own.
  void push(bool inUse);
  void pull();

private:
  backend::Queue &queue;
  std::byte *address;
  std::vector<std::byte> common, transit;
};

} // namespace chip
