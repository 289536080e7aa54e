#include "Driver.h"

#include <cstdio>
#include <fstream>
#include <iostream>

namespace chip::backend::level0 {
namespace {

/// Stands between std::cerr and its buffer, where it sees the layer's messages even if stderr is thrown away.
class LayerWatch : public std::streambuf {
public:
  explicit LayerWatch(std::streambuf *target) : target(target) {}

private:
  std::streamsize xsputn(const char *data, std::streamsize size) override {
    std::lock_guard lock(mutex);
    std::string_view text(data, size);
    inTable |= text.starts_with("Check balance of create/destroy calls");
    if (!inTable)
      target->sputn(data, size);
    for (char letter : text) {
      if (letter == '\n')
        endLine();
      else
        line += letter;
    }
    return size;
  }

  int overflow(int letter) override {
    char text = static_cast<char>(letter);
    xsputn(&text, letter != EOF);
    return 0;
  }

  int sync() override { return target->pubsync(); }

  void endLine() {
    for (const char *sign :
         {"---> LEAK", "potential event deadlock", "might be an invalid event", "same ze_event_handle_t"})
      if (line.find(sign) != std::string::npos)
        report("validation layer: " + line);
    line.clear();
  }

  std::streambuf *target;
  std::mutex mutex;
  std::string line;
  bool inTable = false;
};

} // namespace

void report(const std::string &fault) {
  std::fprintf(stderr, "Level Zero test driver: %s\n", fault.c_str());
  if (const char *path = std::getenv("ZE_TEST_REPORT"))
    std::ofstream(path, std::ios::app) << fault + '\n';
}

void watchValidationLayer() {
  if (!dynamic_cast<LayerWatch *>(std::cerr.rdbuf()))
    std::cerr.rdbuf(new LayerWatch(std::cerr.rdbuf()));
}

} // namespace chip::backend::level0
