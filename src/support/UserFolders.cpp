#include "support/UserFolders.h"

#include "support/Text.h"

#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

namespace chip {
namespace fs = std::filesystem;

std::string userCacheFolder(const char *name) {
  if (const char *cache = std::getenv("XDG_CACHE_HOME"); cache && *cache == '/')
    return concat(cache, "/", name);
  if (const char *home = std::getenv("HOME"); home && *home == '/')
    return concat(home, "/.cache/", name);
  return {};
}

bool hasRoom(const std::string &folder) {
  constexpr uintmax_t leastBytes = 16 << 20;
  std::error_code error;
  fs::path existing = folder;
  while (existing.has_relative_path() && !fs::exists(existing, error))
    existing = existing.parent_path();
  return fs::is_directory(existing, error) && access(existing.c_str(), W_OK) == 0 &&
         fs::space(existing, error).available >= leastBytes;
}

std::string scratchFolder() {
  std::error_code ignored;
  for (const fs::path &parent : {fs::temp_directory_path(ignored), fs::path("/var/tmp")}) {
    std::string folder = parent / concat("chip-", geteuid());
    if (!parent.is_absolute() || !hasRoom(folder))
      continue;
    mkdir(folder.c_str(), S_IRWXU);
    if (struct stat status; lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
                            status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)))
      return folder;
  }
  return {};
}

} // namespace chip
