// Where caches go.
#pragma once

#include <string>

namespace chip {

/// `name` within the user's folder for caches. Empty if there is none.
std::string userCacheFolder(const char *name);

/// Whether `folder` can be made and has a few megabytes free. Makes nothing itself.
bool hasRoom(const std::string &folder);

/// A temporary folder that only this user can write to, and that later runs find again. Empty if there is none.
std::string scratchFolder();

} // namespace chip
