#include "support/Paths.h"

#include <dlfcn.h>
#include <filesystem>
#include <link.h>

namespace chip {

const std::string &privateFolder() {
  static const auto *folder = [] {
    Dl_info symbol{};
    link_map *library = nullptr;
    dladdr1(reinterpret_cast<void *>(&privateFolder), &symbol, reinterpret_cast<void **>(&library), RTLD_DL_LINKMAP);
    std::error_code ignored;
    auto file = std::filesystem::canonical(library && *library->l_name ? library->l_name : "/proc/self/exe", ignored);
    auto home = file.parent_path();
    return new std::string(home.string().ends_with("/lib/chip") ? home : home.parent_path() / "lib/chip");
  }();
  return *folder;
}

/// A relative path of the library means something else once the program has changed its folder.
[[gnu::constructor]] static void resolveAtLoad() { privateFolder(); }

} // namespace chip
