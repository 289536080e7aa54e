#include "jit/DiskCache.h"

#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <fstream>

using namespace chip;
namespace fs = std::filesystem;

namespace {

struct CacheFixture {
  ~CacheFixture() { fs::remove_all(folder); }
  fs::path entry(const std::string &key) const { return folder / (key + ".chip-kernel"); }

  static constexpr size_t limit = 64 << 10;
  fs::path folder = fs::temp_directory_path() / ("chip cache " + std::to_string(getpid()));
  jit::DiskCache cache{folder, limit};
  Bytes content = Bytes(100, 9);
};

} // namespace

TEST_CASE_METHOD(CacheFixture, "damage to any byte of an entry, or to its length, makes a miss") {
  for (size_t place = 0; place < content.size() + 8; place++) {
    cache.store("key", content);
    REQUIRE(cache.load("key") == content);
    std::fstream file(entry("key"));
    int byte = file.seekg(place).get();
    file.seekp(place).put(byte ^ 1 << place % 8).flush();
    REQUIRE(!cache.load("key"));
    cache.store("key", content);
    fs::resize_file(entry("key"), place);
    REQUIRE(!cache.load("key"));
  }
}

TEST_CASE_METHOD(CacheFixture, "an entry under another name, or that others may write, makes a miss") {
  cache.store("key", content);
  fs::copy_file(entry("key"), entry("other"));
  CHECK(!cache.load("other"));
  fs::permissions(entry("key"), fs::perms::others_write, fs::perm_options::add);
  CHECK(!cache.load("key"));
}

TEST_CASE_METHOD(CacheFixture, "the cache stays within its limit, and removes only its own files") {
  cache.store("first", content);
  std::ofstream(folder / "notes.txt") << "";
  fs::path unfinished = entry("killed").string() + ".a1b2c3";
  std::ofstream(unfinished) << "half";
  fs::last_write_time(unfinished, fs::last_write_time(unfinished) - std::chrono::hours(1));
  for (int i = 0; i < 200; i++) {
    cache.store(std::to_string(i), Bytes(1000));
    size_t total = 0;
    for (const auto &file : fs::directory_iterator(folder))
      total += file.file_size();
    REQUIRE(total <= limit);
  }
  CHECK(cache.load("199"));
  CHECK(fs::exists(folder / "notes.txt"));
  CHECK(!fs::exists(unfinished));
}
