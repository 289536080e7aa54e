// Mutation fuzzing of what the runtime parses. FUZZ_ROUNDS and FUZZ_SEED vary it; sanitizers show stray accesses.
#include "core/Printf.h"
#include "image/Cbor.h"
#include "image/FatBinary.h"
#include "image/JitProtocol.h"
#include "image/TextForm.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstring>
#include <random>
#include <xxhash.h>

using namespace chip;
using Catch::Matchers::ContainsSubstring;

namespace {

long setting(const char *name, long otherwise) {
  const char *text = std::getenv(name);
  return text ? std::stol(text) : otherwise;
}

/// Calls `parse` with mutants of `sample`, and returns the share that it took without a `Refusal`.
template <class Refusal> double fuzz(const Bytes &sample, const std::function<void(const Bytes &)> &parse) {
  long rounds = setting("FUZZ_ROUNDS", 3000), taken = 0;
  std::mt19937 random(setting("FUZZ_SEED", 0));
  for (long round = 0; round < rounds; round++) {
    Bytes mutant = sample;
    for (unsigned edits = 1 + random() % 3; edits > 0 && !mutant.empty(); edits--) {
      auto place = mutant.begin() + random() % mutant.size();
      switch (random() % 8) {
      case 0: mutant.erase(place, random() % 4 ? place + 1 : mutant.end()); break;
      case 1: mutant.insert(place, 1 + random() % 9, random()); break;
      case 2: *place = random(); break;
      case 3: *place = sample[random() % sample.size()]; break;
      default: *place ^= 1 << random() % 8;
      }
    }
    try {
      parse(Bytes(mutant));
      taken++;
    } catch (const Refusal &) {
      continue;
    }
  }
  return static_cast<double>(taken) / rounds;
}

constexpr size_t versionOffset = 8, manifestSizeOffset = 24, hashOffset = 32, headerBytes = 48;

Manifest sampleManifest() {
  return {.kernels = {{"first", {{0, 8}, {8, 4}}, 12}, {"second"}},
          .variables = {{"table", 16, 300}},
          .segment = {400, 16, {{16, {1, 2, 3}}}, {{392, 16}}}};
}

/// A fat binary with a right checksum for any manifest.
Bytes wrap(const Bytes &manifest) {
  Bytes image = writeFatBinary({}, {});
  image.resize(headerBytes);
  image.insert(image.end(), manifest.begin(), manifest.end());
  uint64_t size = manifest.size();
  XXH128_hash_t hash = XXH3_128bits(manifest.data(), size);
  std::memcpy(&image[manifestSizeOffset], &size, sizeof size);
  std::memcpy(&image[hashOffset], &hash, sizeof hash);
  return image;
}

Bytes record(const std::string &content) {
  uint32_t words = 1 + (content.size() + 3) / 4;
  Bytes bytes(words * 4);
  std::memcpy(bytes.data(), &words, sizeof words);
  std::memcpy(bytes.data() + sizeof words, content.data(), content.size());
  return bytes;
}

template <class T> std::string raw(T value) { return {reinterpret_cast<const char *>(&value), sizeof value}; }

} // namespace

TEST_CASE("a damaged fat binary is refused") {
  Bytes image = writeFatBinary(sampleManifest(), Bytes(64, 7));
  CHECK(readFatBinary(image).manifest.kernels.size() == 2);
  CHECK(fuzz<InvalidImage>(image, readFatBinary) < 0.05);
  image[versionOffset]++;
  CHECK_THROWS_WITH(readFatBinary(image), ContainsSubstring("upgrade CHIP"));
}

TEST_CASE("the text form keeps every byte, and damage to it is refused") {
  Bytes image = writeFatBinary(sampleManifest(), Bytes(64, 7));
  std::string text = toTextForm(image);
  Bytes characters(text.begin(), text.end());
  CHECK(toBinaryForm(characters) == image);
  CHECK(fuzz<InvalidImage>(characters, [](const Bytes &mutant) { readFatBinary(toBinaryForm(mutant)); }) < 0.1);
}

TEST_CASE("a manifest that is read stays within its bounds") {
  Bytes image = writeFatBinary(sampleManifest(), {});
  double taken = fuzz<InvalidImage>({image.begin() + headerBytes, image.end()}, [](const Bytes &bytes) {
    Manifest manifest = readFatBinary(wrap(bytes)).manifest;
    for (const auto &kernel : manifest.kernels)
      for (const auto &parameter : kernel.parameters)
        REQUIRE(uint64_t{parameter.offset} + parameter.size <= kernel.parameterBytes);
    for (const auto &part : manifest.segment.initializers)
      REQUIRE(__uint128_t{part.offset} + part.bytes.size() <= manifest.segment.size);
    for (const auto &relocation : manifest.segment.relocations)
      REQUIRE(__uint128_t{relocation.offset} + 8 <= manifest.segment.size);
  });
  CHECK((taken > 0.01 && taken < 0.5));
}

TEST_CASE("deep nesting is refused without recursion") {
  // Arrays of one item, and arrays and strings without a length.
  for (uint8_t opener : {0x81, 0x9f, 0x7f}) {
    Bytes deep(1 << 20, opener);
    deep.push_back(0);
    CHECK_THROWS_AS(readFatBinary(wrap(deep)), InvalidImage);
    CHECK_THROWS_AS(decodeKernel(deep), ProtocolError);
  }
}

TEST_CASE("a float is refused") {
  CHECK(isShallowCbor(Bytes{0x82, 0xf5, 0xf6}));
  CHECK_FALSE(isShallowCbor(Bytes{0x81, 0xfa, 0xff, 0, 0, 0}));
}

TEST_CASE("a damaged text form is refused") {
  std::string text = toTextForm(writeFatBinary(sampleManifest(), Bytes(64, 7)));
  auto read = [](const Bytes &bytes) { readFatBinary(toBinaryForm(bytes)); };
  read({text.begin(), text.end()});
  CHECK(fuzz<InvalidImage>({text.begin(), text.end()}, read) < 0.1);
}

TEST_CASE("a cached kernel is read or refused") {
  Bytes encoded = encode(CompiledKernel{Bytes(40, 3), {}, {{{4, 4}}, {{8, true}}}, {"a remark"}});
  CHECK(decodeKernel(encoded).remarks.size() == 1);
  CHECK(fuzz<ProtocolError>(encoded, decodeKernel) < 0.7);
}

TEST_CASE("printf records are formatted as C does") {
  CHECK(formatPrintfRecords(record("%hhd" + raw(257) + "|%*" + raw(-4) + "lx" + raw(255L) + "|%%")) == "1|ff  |%");
  CHECK(formatPrintfRecords(record("%.*" + raw(-1) + "f" + raw(0.5) + "%y")) == "0.500000%y");
  CHECK(formatPrintfRecords(record("a%n" + raw(8L) + "b")) == "ab");
  CHECK(formatPrintfRecords(record("%99999999999d" + raw(1))) == "%99999999999d");
}

TEST_CASE("any bytes are safe as printf records") {
  Bytes records = record("%-8.3s" + std::string("text", 5) + " %#llx" + raw(1L) + " %+*" + raw(9) + ".2e" + raw(1.5));
  REQUIRE(formatPrintfRecords(records) == "tex      0x1 +1.50e+00");
  fuzz<InvalidImage>(records, [](const Bytes &bytes) {
    REQUIRE(formatPrintfRecords(bytes).size() < 4 << 20);
    REQUIRE(mergePrintfRecords({bytes, bytes}).size() <= 2 * bytes.size());
  });
}

TEST_CASE("streams' printf records are merged by tickets that wrap around") {
  auto stream = [](std::initializer_list<std::pair<char, uint32_t>> lines) {
    Bytes bytes;
    for (auto [letter, ticket] : lines)
      std::ranges::copy(record(raw<uint32_t>(letter) + raw(ticket)), std::back_inserter(bytes));
    return bytes;
  };
  Bytes merged = mergePrintfRecords({stream({{'b', ~0u}, {'d', 2}, {'e', 1}}), stream({{'a', ~1u}, {'c', 0}})});
  CHECK(formatPrintfRecords(merged) == "abcde");
}
