// CHIP_TRACE gives a whole file, with each piece of work on its stream's track.
#include "Program.h"
#include "check.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <nvtx3/nvToolsExt.h>
#include <set>
#include <unistd.h>

using namespace simulator;

static void traced() {
  DeviceArray<unsigned> word(1);
  cudaStream_t stream;
  CHECK_OK(cudaStreamCreate(&stream));
  nvtxRangePushA("a \"quoted\" range");
  for (cudaStream_t on : {cudaStream_t{}, stream, stream})
    launchMix(on, word, word, 1);
  nvtxRangePop();
  CHECK(word.read()[0] == 1057);
  // Nobody waits for this one.
  launchMix(stream, word, word, 1);
}

int main(int count, char **words) {
  if (count > 1)
    return traced(), 0;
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
  CHECK(trace.at("kernels").at("mix").at("launches") == 4);
}
