// Files that processes share. Whatever goes wrong with them costs time and nothing else.
#pragma once

#include "image/Bytes.h"
#include "support/FileDescriptor.h"

#include <atomic>
#include <chrono>
#include <optional>
#include <string>

namespace chip::jit {

class DiskCache {
public:
  /// With an empty `folder` it keeps nothing.
  DiskCache(std::string folder, uint64_t limitBytes);

  /// The one that the options describe.
  static DiskCache &shared();

  /// The name of the entry for `identity`.
  static std::string keyOf(ByteView identity);

  /// None unless the entry is intact, is this user's alone, and was stored under this key.
  std::optional<Bytes> load(const std::string &key) const;
  void store(const std::string &key, ByteView content);
  bool enabled() const { return !folder.empty(); }

  /// Keeps other processes and threads from computing the same entry. Goes on without the lock after `patience`.
  class Claim {
  public:
    Claim(const DiskCache &cache, const std::string &key, std::chrono::seconds patience);
    ~Claim();

  private:
    FileDescriptor file;
  };

private:
  bool createFolder() const;
  void evict() const;

  std::string folder;
  uint64_t limitBytes;
  std::atomic<uint64_t> bytesSinceEviction;
};

} // namespace chip::jit
