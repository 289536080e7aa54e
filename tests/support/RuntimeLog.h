// For tests that must know when the runtime has finished something in the background.
#pragma once

#include "check.h"

#include <chrono>
#include <fstream>
#include <string>
#include <unistd.h>

/// Takes over stderr. Make it before the first call of the API.
class RuntimeLog {
public:
  RuntimeLog() {
    char path[] = "/tmp/chip-log-XXXXXX";
    dup2(mkstemp(path), STDERR_FILENO);
    file.open(path);
    unlink(path);
    setenv("CHIP_LOGLEVEL", "info", 1);
  }

  void await(const char *words) {
    auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(120);
    for (std::string text; text.find(words) == std::string::npos; usleep(10000)) {
      CHECK(std::chrono::steady_clock::now() < deadline);
      text.append(std::istreambuf_iterator<char>(file), {});
    }
  }

private:
  std::ifstream file;
};
