// The stored form of a module: a versioned header, the manifest and SPIR-V. Code objects are the same bytes.
#pragma once

#include "image/Manifest.h"

#include <array>
#include <stdexcept>

namespace chip {

struct InvalidImage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct FatBinary {
  Manifest manifest;
  /// Points into the bytes that were read.
  ByteView spirv;
  /// Of manifest and SPIR-V; the module's identity in the JIT cache.
  std::array<uint64_t, 2> hash{};
};

Bytes writeFatBinary(const Manifest &manifest, ByteView spirv);

/// The extent of the fat binary at `start`, for APIs that give no size. Reads no further than the first byte that
/// does not belong to a header. Throws InvalidImage.
ByteView delimitFatBinary(const void *start);

/// Throws InvalidImage, naming the cause, for damaged bytes or a newer format.
FatBinary readFatBinary(ByteView bytes);

/// Every sound fat binary that a file holds. Throws InvalidImage if there are only unsound ones.
std::vector<FatBinary> findFatBinaries(ByteView file);

} // namespace chip
