#include "Server.h"

#include <algorithm>
#include <list>

namespace chip {
namespace {

/// The modules that were last asked about, newest first.
class Modules {
public:
  const FatBinary &find(const JitKey &key, const std::function<Bytes()> &fetch) {
    auto known = std::ranges::find_if(entries, [&](const Entry &entry) { return entry.binary.hash == key.module; });
    if (known != entries.end()) {
      entries.splice(entries.begin(), entries, known);
    } else {
      Bytes bytes = fetch();
      FatBinary binary = readFatBinary(bytes);
      entries.push_front({std::move(bytes), std::move(binary)});
      if (entries.size() > mostEntries)
        entries.pop_back();
    }
    return entries.front().binary;
  }

private:
  static constexpr size_t mostEntries = 32;

  struct Entry {
    Bytes bytes;
    FatBinary binary;
  };

  std::list<Entry> entries;
};

} // namespace

void serve(int socket, const JitSettings &settings) {
  Modules modules;
  serveKernels(socket, [&](const JitKey &key, const std::function<Bytes()> &fetch) -> JitReply {
    try {
      return compileKernel(modules.find(key, fetch), key, settings);
    } catch (const InvalidImage &damage) {
      return {JitReply::Failed, damage.what()};
    }
  });
}

} // namespace chip
