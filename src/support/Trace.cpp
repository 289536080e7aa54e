#include "support/Trace.h"

#include "support/Error.h"

#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sys/syscall.h>
#include <unistd.h>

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

/// Events stream to the file, so memory stays flat. The closing text is written over by the next event.
struct Recorder {
  std::mutex mutex;
  FILE *file = nullptr;
  bool empty = true;
  int process = getpid();
  uint32_t tracks = 0;
  uint64_t rangesStarted = 0;
  std::map<uint64_t, Range> ranges;
  std::map<std::string, Total, std::less<>> kernels;

  static std::string text(const json &value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

  void write(json event) {
    event["pid"] = process;
    std::fputs(concat(std::exchange(empty, false) ? "" : ",\n", text(event)).c_str(), file);
  }
};

Recorder &recorder() {
  static auto *recorder = new Recorder;
  return *recorder;
}

/// Above every thread id.
constexpr uint32_t firstTrack = 1 << 23;

/// The ids of the thread's open ranges. Plain data, because static destructors may use ranges too.
constexpr int maxTracedDepth = 64;
thread_local uint64_t openRanges[maxTracedDepth];
thread_local int depth = 0;

} // namespace

void start(const std::string &file) {
  std::string name = file;
  if (size_t place = name.find("%p"); place != std::string::npos)
    name.replace(place, 2, concat(getpid()));
  recorder().file = std::fopen(name.c_str(), "we");
  if (!recorder().file)
    fail(Status::InvalidValue, "CHIP_TRACE: cannot write '", name, "': ", std::strerror(errno));
  std::fputs("{\"traceEvents\":[\n", recorder().file);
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
  std::string closing = concat("\n],\"kernels\":", Recorder::text(summary), "}\n");
  std::fputs(closing.c_str(), out.file);
  std::fflush(out.file);
  std::fseek(out.file, -static_cast<long>(closing.size()), SEEK_CUR);
}

uint64_t nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

void addSlice(uint32_t track, const char *category, std::string_view name, uint64_t begin, uint64_t end) {
  Recorder &out = recorder();
  uint64_t length = end > begin ? end - begin : 0;
  std::lock_guard lock(out.mutex);
  out.write({{"ph", "X"},
             {"cat", category},
             {"name", name},
             {"tid", track ? track : static_cast<uint32_t>(syscall(SYS_gettid))},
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
  out.write({{"ph", "M"}, {"name", "thread_name"}, {"tid", track}, {"args", {{"name", name}}}});
  return track;
}

uint64_t startRange(const char *name) {
  Recorder &out = recorder();
  std::lock_guard lock(out.mutex);
  if (active)
    out.ranges[out.rangesStarted + 1] = {name ? name : "", nanoseconds()};
  return ++out.rangesStarted;
}

void stopRange(uint64_t range) {
  std::unique_lock lock(recorder().mutex);
  auto node = recorder().ranges.extract(range);
  lock.unlock();
  if (node)
    addSlice(0, "range", node.mapped().name, node.mapped().begin, nanoseconds());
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
    stopRange(openRanges[depth]);
  return depth;
}

void mark(const char *name) {
  if (active)
    stopRange(startRange(name));
}

} // namespace chip::trace
