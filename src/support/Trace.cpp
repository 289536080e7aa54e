#include "support/Trace.h"

#include "support/Error.h"
#include "support/FileDescriptor.h"
#include "support/Log.h"

#include <chrono>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <pthread.h>
#include <sys/file.h>
#include <sys/syscall.h>

namespace chip::trace {

bool active = false;

namespace {

using nlohmann::json;

struct Total {
  uint64_t count = 0, nanoseconds = 0;
};

struct Range {
  std::string name;
  uint64_t begin = 0;
};

std::string textOf(const json &value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

/// Events go to the file in batches, each over the closing text of the last. So memory stays flat, and the file is
/// valid even after a crash.
class TraceFile {
public:
  explicit TraceFile(std::string pattern) : pattern(std::move(pattern)) {}

  void add(json event) {
    constexpr size_t batchBytes = 64 << 10;
    event["pid"] = process;
    batch += concat(written || !batch.empty() ? ",\n" : opening, textOf(event));
    if (batch.size() >= batchBytes)
      write();
  }

  /// `members` follow the events in the file's one object.
  void write(const std::string &members = {}) {
    if (!file && !failed)
      open();
    std::string text = concat(written || !batch.empty() ? batch : opening, "\n]", members, "}\n");
    if (!failed && (!file || std::cmp_not_equal(pwrite(file.get(), text.data(), text.size(), written), text.size()))) {
      log::error("CHIP_TRACE: cannot write '", pattern, "': ", std::strerror(errno));
      failed = true;
    }
    if (!failed)
      std::ignore = ftruncate(file.get(), written + text.size());
    written += std::exchange(batch, {}).size();
  }

  bool unused() const { return !file && batch.empty(); }
  /// For a child of fork().
  TraceFile anew() const { return TraceFile(pattern); }

private:
  /// Another process's file is left alone.
  void open() {
    std::string name = pattern;
    if (size_t place = name.find("%p"); place != std::string::npos)
      name.replace(place, 2, concat(process));
    for (const std::string &path : {name, concat(name, ".", process)}) {
      file = FileDescriptor::apartFromStdio(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
      if (!file || flock(file.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        break;
    }
  }

  static constexpr const char *opening = "{\"traceEvents\":[\n";

  std::string pattern, batch;
  int process = getpid();
  FileDescriptor file;
  size_t written = 0;
  bool failed = false;
};

struct Recorder {
  std::mutex mutex;
  TraceFile file{""};
  uint32_t tracks = 0;
  uint64_t rangesStarted = 0;
  std::map<uint64_t, Range> ranges;
  std::map<std::string, Total, std::less<>> kernels;
};

Recorder &recorder() {
  static auto *recorder = new Recorder;
  return *recorder;
}

uint32_t thread() { return syscall(SYS_gettid); }

std::optional<Range> takeRange(uint64_t range) {
  std::lock_guard lock(recorder().mutex);
  auto node = recorder().ranges.extract(range);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

/// Above every thread id.
constexpr uint32_t firstTrack = 1 << 23;

/// The ids of the thread's open ranges. Plain data, because static destructors may use ranges too.
constexpr int maxTracedDepth = 64;
thread_local uint64_t openRanges[maxTracedDepth];
thread_local int depth = 0;

} // namespace

void start(const std::string &file) {
  std::error_code ignored;
  recorder().file = TraceFile(std::filesystem::absolute(file, ignored));
  recorder().file.write();
  auto inChild = [] {
    recorder().file = recorder().file.anew();
    recorder().kernels.clear();
    recorder().mutex.unlock();
  };
  pthread_atfork([] { recorder().mutex.lock(); }, [] { recorder().mutex.unlock(); }, inChild);
  active = true;
}

void flush() {
  if (!active)
    return;
  Recorder &out = recorder();
  std::lock_guard lock(out.mutex);
  json summary = json::object();
  for (const auto &[name, total] : out.kernels)
    summary[name] = {{"launches", total.count}, {"microseconds", total.nanoseconds / 1000}};
  if (!out.file.unused())
    out.file.write(",\"kernels\":" + textOf(summary));
}

uint64_t nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void addSlice(uint32_t track, const char *category, std::string_view name, uint64_t begin, uint64_t end) {
  Recorder &out = recorder();
  uint64_t length = end > begin ? end - begin : 0;
  std::lock_guard lock(out.mutex);
  out.file.add({{"ph", "X"},
                {"cat", category},
                {"name", name},
                {"tid", track ? track : thread()},
                {"ts", begin / 1e3},
                {"dur", length / 1e3}});
  if (std::string_view(category) == "kernel") {
    Total &total = out.kernels[std::string(name)];
    total.count++;
    total.nanoseconds += length;
  }
}

uint32_t addTrack(const std::string &name) {
  Recorder &out = recorder();
  std::lock_guard lock(out.mutex);
  uint32_t track = firstTrack + out.tracks++;
  out.file.add({{"ph", "M"}, {"name", "thread_name"}, {"tid", track}, {"args", {{"name", name}}}});
  return track;
}

uint64_t startRange(const char *name) {
  Recorder &out = recorder();
  std::lock_guard lock(out.mutex);
  if (active)
    out.ranges[out.rangesStarted + 1] = {name ? name : "", nanoseconds()};
  return ++out.rangesStarted;
}

// Slices of one track must nest, so these get tracks of their own.
void stopRange(uint64_t id) {
  std::optional<Range> range = takeRange(id);
  if (!range)
    return;
  std::lock_guard lock(recorder().mutex);
  for (auto [phase, time] : {std::pair("b", range->begin), std::pair("e", nanoseconds())})
    recorder().file.add(
        {{"ph", phase}, {"cat", "range"}, {"name", range->name}, {"id", id}, {"tid", thread()}, {"ts", time / 1e3}});
}

int pushRange(const char *name) {
  if (depth < maxTracedDepth)
    openRanges[depth] = active ? startRange(name) : 0;
  return depth++;
}

int popRange() {
  if (depth == 0)
    return -1;
  depth--;
  if (depth < maxTracedDepth && openRanges[depth])
    if (std::optional<Range> range = takeRange(openRanges[depth]))
      addSlice(0, "range", range->name, range->begin, nanoseconds());
  return depth;
}

void mark(const char *name) {
  if (uint64_t now = active ? nanoseconds() : 0)
    addSlice(0, "range", name, now, now);
}

} // namespace chip::trace
