#pragma once

#include <fstream>
#include <unistd.h>

/// The process's memory that is in RAM.
inline long residentKilobytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * (getpagesize() / 1024);
}
