// CHIP_TRACE gives a whole file, with each piece of work on its stream's track.
#include "Program.h"
#include "check.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <nvtx3/nvToolsExt.h>
#include <set>
#include <unistd.h>

using namespace simulator;

static void killed() {
  for (int mark = 0; mark < 5000; mark++)
    nvtxMarkA("in a child");
  raise(SIGKILL);
}

static void traced() {
  DeviceArray<unsigned> word(1);
  cudaStream_t stream;
  CHECK_OK(cudaStreamCreate(&stream));
  nvtxRangePushA("a \"quoted\" range");
  for (cudaStream_t on : {cudaStream_t{}, stream, stream})
    launchMix(on, word, word, 1);
  nvtxRangeId_t overlapping = nvtxRangeStartA("overlapping");
  nvtxRangePop();
  nvtxRangeEnd(overlapping);
  // Neither a child that inherits the file nor one that is given its name may damage it.
  CHECK(inChild(killed) == 128 + SIGKILL);
  CHECK(inChild([] { execl("/proc/self/exe", "trace", "killed", nullptr); }) == 128 + SIGKILL);
  CHECK(word.read()[0] == 1057);
  // Nobody waits for this one.
  launchMix(stream, word, word, 1);
}

/// Perfetto drops a slice that only partly overlaps another of its track.
static void checkNesting(const nlohmann::json &events) {
  for (const auto &outer : events)
    for (const auto &inner : events)
      if (outer.at("ph") == "X" && inner.at("ph") == "X" && outer.at("tid") == inner.at("tid")) {
        auto begin = [](const auto &slice) { return std::llround(slice.value("ts", 0.0) * 1e3); };
        auto end = [&](const auto &slice) { return begin(slice) + std::llround(slice.value("dur", 0.0) * 1e3); };
        CHECK(!(begin(outer) < begin(inner) && begin(inner) < end(outer) && end(outer) < end(inner)));
      }
}

int main(int count, char **words) {
  if (count > 1)
    return (words[1][0] == 't' ? traced : killed)(), 0;
  TemporaryFolder folder;
  std::string path = folder.path + "/trace.json";
  setenv("CHIP_TRACE", path.c_str(), 1);
  CHECK(inChild([&] { execl(words[0], words[0], "traced", nullptr); }) == 0);

  auto trace = nlohmann::json::parse(std::ifstream(path));
  std::set<std::string> categories, names;
  std::multiset<int> kernelTracks;
  for (const auto &event : trace.at("traceEvents")) {
    categories.insert(event.value("cat", ""));
    names.insert(event.at("name").get<std::string>());
    if (event.value("cat", "") == "kernel")
      kernelTracks.insert(event.at("tid").get<int>());
  }
  for (const char *category : {"api", "copy", "fill", "jit", "range"})
    CHECK(categories.contains(category));
  CHECK(names.contains("cudaMalloc") && names.contains("a \"quoted\" range"));
  CHECK(kernelTracks.size() == 4 && kernelTracks.count(*kernelTracks.begin()) == 1);
  CHECK(names.contains("overlapping") && !names.contains("in a child"));
  checkNesting(trace.at("traceEvents"));
  int wholeFiles = 0;
  for (const auto &file : std::filesystem::directory_iterator(folder.path))
    wholeFiles += !nlohmann::json::parse(std::ifstream(file.path())).at("traceEvents").empty();
  CHECK(wholeFiles == 3);
  CHECK(trace.at("kernels").at("mix").at("launches") == 4);
}
