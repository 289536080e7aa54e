#include "jit/DiskCache.h"

#include "support/Log.h"
#include "support/Options.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <thread>
#include <xxhash.h>

namespace chip::jit {
namespace fs = std::filesystem;

namespace {

/// In the name of entries and of unfinished writes. No other file is ever removed.
constexpr const char *suffix = ".chip-kernel";
/// The folder is scanned at the first write, and again after each such share of the limit.
constexpr uint64_t scansPerLimit = 16;

uint64_t checksum(const std::string &key, ByteView content) {
  return XXH3_64bits_withSeed(content.data(), content.size(), XXH3_64bits(key.data(), key.size()));
}

} // namespace

DiskCache::DiskCache(std::string folder, uint64_t limitBytes)
    : folder(std::move(folder)), limitBytes(limitBytes), bytesSinceEviction(limitBytes) {
  std::error_code ignored;
  if (enabled())
    this->folder = fs::absolute(this->folder, ignored);
}

DiskCache &DiskCache::shared() {
  static auto *cache = new DiskCache(options().cacheFolder, options().cacheBytes);
  return *cache;
}

std::string DiskCache::keyOf(ByteView identity) {
  XXH128_hash_t hash = XXH3_128bits(identity.data(), identity.size());
  char text[33];
  std::snprintf(text, sizeof text, "%016lx%016lx", hash.high64, hash.low64);
  return text;
}

std::optional<Bytes> DiskCache::load(const std::string &key) const {
  if (!enabled())
    return {};
  FileDescriptor file(open(concat(folder, "/", key, suffix).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status;
  uint64_t sum = 0;
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) || std::cmp_less(status.st_size, sizeof sum) ||
      std::cmp_greater(status.st_size, limitBytes))
    return {};
  Bytes content(status.st_size - sizeof sum);
  iovec parts[] = {{&sum, sizeof sum}, {content.data(), content.size()}};
  if (readv(file.get(), parts, 2) != status.st_size || sum != checksum(key, content)) {
    log::info("cache entry ", key, " is damaged");
    return {};
  }
  futimens(file.get(), nullptr);
  return content;
}

void DiskCache::store(const std::string &key, ByteView content) {
  uint64_t sum = checksum(key, content), bytes = sizeof sum + content.size();
  if (bytes > limitBytes || !createFolder())
    return;
  std::string path = concat(folder, "/", key, suffix), temporary = path + ".XXXXXX";
  FileDescriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  iovec parts[] = {{&sum, sizeof sum}, {const_cast<uint8_t *>(content.data()), content.size()}};
  if (!file || std::cmp_not_equal(writev(file.get(), parts, 2), bytes) || rename(temporary.c_str(), path.c_str())) {
    log::info("cannot write to the cache in ", folder, ": ", std::strerror(errno));
    if (file)
      unlink(temporary.c_str());
  }
  if (bytesSinceEviction.fetch_add(bytes) + bytes >= limitBytes / scansPerLimit) {
    bytesSinceEviction = 0;
    evict();
  }
}

bool DiskCache::createFolder() const {
  if (!enabled())
    return false;
  std::error_code ignored;
  fs::path path = (fs::path(folder) / "").parent_path();
  fs::create_directories(path.parent_path(), ignored);
  return mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST;
}

void DiskCache::evict() const {
  std::vector<std::tuple<int64_t, uint64_t, std::string>> entries;
  uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    struct stat status;
    if (file->path().filename().string().find(suffix) == std::string::npos || lstat(file->path().c_str(), &status))
      continue;
    entries.emplace_back(status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec, status.st_size, file->path());
    total += status.st_size;
  }
  std::ranges::sort(entries);
  for (const auto &[used, bytes, path] : entries) {
    if (total <= limitBytes - limitBytes / scansPerLimit)
      break;
    unlink(path.c_str());
    total -= bytes;
  }
}

DiskCache::Claim::Claim(const DiskCache &cache, const std::string &key, std::chrono::seconds patience) {
  if (!cache.createFolder())
    return;
  // Keys share 256 lock files, which therefore never need removing.
  file = FileDescriptor(open(concat(cache.folder, "/.lock-", key.substr(0, 2)).c_str(),
                             O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR));
  auto deadline = std::chrono::steady_clock::now() + patience;
  while (file && flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

DiskCache::Claim::~Claim() {
  // Closing alone would leave it locked in a child that was forked meanwhile.
  if (file)
    flock(file.get(), LOCK_UN);
}

} // namespace chip::jit
