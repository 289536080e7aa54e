#include "jit/Rtc.h"

#include "jit/DiskCache.h"
#include "jit/Spawn.h"
#include "support/Error.h"
#include "support/Options.h"
#include "support/Paths.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <sys/socket.h>

namespace fs = std::filesystem;

namespace chip::jit {
namespace {

std::string compilerPath() { return (fs::path(privateFolder()) / "../../bin/hipcc").lexically_normal(); }

std::string keyOf(const std::string &text) {
  return DiskCache::keyOf({reinterpret_cast<const uint8_t *>(text.data()), text.size()});
}

fs::file_time_type changeTime(const std::string &path) {
  std::error_code missing;
  return fs::last_write_time(path, missing);
}

std::string stampOf(const std::string &path) { return concat(path, changeTime(path).time_since_epoch().count()); }

/// A folder's time changes when it gains a file, which might hide one that was found further along the search path.
std::string stateOf(const std::vector<std::string> &paths) {
  std::ostringstream state;
  for (const std::string &path : paths)
    if (std::error_code ignored; fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored))
      state << path << std::ifstream(path).rdbuf();
    else
      state << stampOf(path);
  return state ? keyOf(state.str()) : "";
}

std::string identityOf(const Bytes &request) {
  std::error_code ignored;
  std::string identity = concat(DiskCache::keyOf(request), fs::current_path(ignored).string(), stampOf(compilerPath()),
                                stampOf(privateFolder() + "/device.bc"));
  for (const char *name : {"CPATH", "CPLUS_INCLUDE_PATH"})
    identity += concat("\n", std::getenv(name) ? std::getenv(name) : "");
  return keyOf(identity);
}

Bytes ask(const Bytes &request) {
  Process compiler = spawnUnrelated({compilerPath(), "--serve-rtc"});
  const FileDescriptor &socket = compiler.socket;

  ssize_t count = 0;
  for (size_t sent = 0; sent < request.size() && count >= 0; sent += count)
    count = TEMP_FAILURE_RETRY(send(socket.get(), &request[sent], request.size() - sent, MSG_NOSIGNAL));
  shutdown(socket.get(), SHUT_WR);
  Bytes reply, buffer(1 << 16);
  while ((count = TEMP_FAILURE_RETRY(recv(socket.get(), buffer.data(), buffer.size(), 0))) > 0)
    reply.insert(reply.end(), buffer.begin(), buffer.begin() + count);
  if (count < 0 && compiler.killIfAlive())
    fail(Status::OperatingSystem, "it gave no answer within CHIP_JIT_TIMEOUT");
  require(!reply.empty(), "the compiler crashed");
  return reply;
}

/// An entry is the state of the reply's dependencies, then the reply.
std::optional<RtcReply> load(const DiskCache &cache, const std::string &key) {
  std::optional<Bytes> entry = cache.load(key);
  if (!entry || entry->size() < key.size())
    return std::nullopt;
  RtcReply reply = decodeRtcReply(ByteView(*entry).subspan(key.size()));
  if (std::string(entry->begin(), entry->begin() + key.size()) != stateOf(reply.dependencies))
    return std::nullopt;
  return reply;
}

RtcReply loadOrCompile(const RtcRequest &request) {
  Bytes encoded = encode(request);
  std::string key = identityOf(encoded);
  if (std::optional<RtcReply> cached = load(DiskCache::shared(), key)) {
    log::debug("loaded the compilation of ", request.source.name, " from the cache");
    return std::move(*cached);
  }

  auto start = fs::file_time_type::clock::now();
  Bytes entry = ask(encoded);
  RtcReply reply = decodeRtcReply(entry);
  if (reply.status != RtcReply::Compiled || !DiskCache::shared().enabled())
    return reply;
  std::string state = stateOf(reply.dependencies);
  auto changedSinceStart = [&](const std::string &path) { return changeTime(path) > start; };
  if (!state.empty() && std::ranges::none_of(reply.dependencies, changedSinceStart)) {
    entry.insert(entry.begin(), state.begin(), state.end());
    DiskCache::shared().store(key, entry);
  }
  return reply;
}

} // namespace

RtcReply compileSource(const RtcRequest &request) {
  try {
    return loadOrCompile(request);
  } catch (const std::exception &problem) {
    return {.log = concat("error: run-time compilation needs CHIP's compiler: ", problem.what(), "\n")};
  }
}

} // namespace chip::jit
