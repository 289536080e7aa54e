#include "image/FatBinary.h"

#include "image/Cbor.h"
#include "image/TextForm.h"

#include <nlohmann/json.hpp>
#include <xxhash.h>

#include <bit>
#include <cstring>

namespace chip {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelInfo, name, parameters, parameterBytes, staticSharedBytes, maxThreadsPerBlock,
                                   minBlocksPerMultiprocessor, writesRecords, usesHeap, unsupported)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VariableInfo, name, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Relocation, offset, target)

void to_json(nlohmann::json &json, const Initializer &initializer) {
  json = {{"offset", initializer.offset}, {"bytes", nlohmann::json::binary(initializer.bytes)}};
}

void from_json(const nlohmann::json &json, Initializer &initializer) {
  json.at("offset").get_to(initializer.offset);
  initializer.bytes = json.at("bytes").get_binary();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Segment, size, alignment, initializers, relocations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, kernels, variables, segment)

namespace {

constexpr char magic[8] = {'C', 'H', 'I', 'P', 'F', 'A', 'T', 'B'};
constexpr uint32_t formatVersion = 1;
constexpr uint64_t maxPartBytes = uint64_t{1} << 32, maxSegmentBytes = uint64_t{1} << 40;

/// Followed by the SPIR-V, then the manifest as CBOR.
struct Header {
  char magic[8];
  uint32_t version;
  uint32_t unused;
  uint64_t spirvBytes, manifestBytes;
  std::array<uint64_t, 2> hash;
};

std::array<uint64_t, 2> hashOf(ByteView bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Header readHeader(const void *start) {
  if (std::strncmp(static_cast<const char *>(start), magic, sizeof magic) != 0)
    throw InvalidImage("this is not a CHIP code object; build it with hipcc --genco or cucc --fatbin");
  Header header;
  std::memcpy(&header, start, sizeof header);
  if (header.version > formatVersion)
    throw InvalidImage("the code object has format version " + std::to_string(header.version) +
                       ", and this CHIP reads up to version " + std::to_string(formatVersion) + "; upgrade CHIP");
  if (header.spirvBytes > maxPartBytes || header.manifestBytes > maxPartBytes)
    throw InvalidImage("the code object is damaged, or past the limit of 4 GiB");
  return header;
}

size_t sizeOf(const Header &header) { return sizeof header + header.spirvBytes + header.manifestBytes; }

bool fits(uint64_t offset, uint64_t size, uint64_t room) { return offset <= room && size <= room - offset; }

/// The runtime writes where the manifest tells it to.
bool staysInBounds(const Manifest &manifest) {
  const Segment &segment = manifest.segment;
  bool sound =
      segment.size <= maxSegmentBytes && std::has_single_bit(segment.alignment) && segment.alignment <= maxPartBytes;
  for (const KernelInfo &kernel : manifest.kernels)
    for (const Parameter &parameter : kernel.parameters)
      sound &= fits(parameter.offset, parameter.size, kernel.parameterBytes);
  for (const VariableInfo &variable : manifest.variables)
    sound &= fits(variable.offset, variable.size, segment.size);
  for (const Initializer &initializer : segment.initializers)
    sound &= fits(initializer.offset, initializer.bytes.size(), segment.size);
  for (const Relocation &relocation : segment.relocations)
    sound &= fits(relocation.offset, sizeof(uint64_t), segment.size);
  return sound;
}

Manifest readManifest(ByteView bytes) {
  auto damage = [](const std::string &cause) {
    return InvalidImage("the code object's manifest is damaged: " + cause);
  };
  if (!isShallowCbor(bytes))
    throw damage("it is malformed or nested too deeply");
  try {
    auto manifest = nlohmann::json::from_cbor(bytes.begin(), bytes.end()).get<Manifest>();
    if (!staysInBounds(manifest))
      throw damage("an offset or a size is out of bounds");
    return manifest;
  } catch (const nlohmann::json::exception &problem) {
    throw damage(problem.what());
  }
}

} // namespace

Bytes writeFatBinary(const Manifest &manifest, ByteView spirv) {
  Bytes bytes(sizeof(Header));
  bytes.insert(bytes.end(), spirv.begin(), spirv.end());
  nlohmann::json::to_cbor(manifest, bytes);
  ByteView body = ByteView(bytes).subspan(sizeof(Header));
  Header header{{}, formatVersion, 0, spirv.size(), body.size() - spirv.size(), hashOf(body)};
  std::memcpy(header.magic, magic, sizeof magic);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

ByteView delimitFatBinary(const void *start) {
  return {static_cast<const uint8_t *>(start),
          isTextForm(start) ? std::strlen(static_cast<const char *>(start)) : sizeOf(readHeader(start))};
}

FatBinary readFatBinary(ByteView bytes) {
  if (bytes.size() < sizeof(Header) || bytes.size() < sizeOf(readHeader(bytes.data())))
    throw InvalidImage("the code object is cut short");
  Header header = readHeader(bytes.data());
  ByteView body = bytes.subspan(sizeof header, header.spirvBytes + header.manifestBytes);
  if (hashOf(body) != header.hash)
    throw InvalidImage("the code object is damaged: its checksum does not match");
  return {readManifest(body.subspan(header.spirvBytes)), body.first(header.spirvBytes), header.hash};
}

std::vector<FatBinary> findFatBinaries(ByteView file) {
  std::vector<FatBinary> found;
  std::string damage;
  while (const auto *start = static_cast<const uint8_t *>(memmem(file.data(), file.size(), magic, sizeof magic))) {
    file = file.subspan(start - file.data());
    try {
      found.push_back(readFatBinary(file));
    } catch (const InvalidImage &problem) {
      damage = problem.what();
    }
    file = file.subspan(sizeof magic);
  }
  if (found.empty() && !damage.empty())
    throw InvalidImage(damage);
  return found;
}

} // namespace chip
