// CHIP_TRACE: a timeline in the JSON format that Perfetto opens.
#pragma once

#include <cstdint>
#include <string>

namespace chip::trace {

/// Set when the library loads.
extern bool active;

void start(const std::string &file);
/// Completes the file. Later slices are added by calling it again.
void flush();

uint64_t nanoseconds();
/// `track` is from addTrack(), or 0 for the calling thread.
void addSlice(uint32_t track, const char *category, std::string_view name, uint64_t begin, uint64_t end);
uint32_t addTrack(const std::string &name);

/// NVTX and ROCTX ranges of the calling thread. Each returns the range's depth, or -1 if there is none to end.
int pushRange(const char *name);
int popRange();
/// Ranges that may overlap, and end on another thread.
uint64_t startRange(const char *name);
void stopRange(uint64_t range);
void mark(const char *name);

/// A slice of the calling thread's track, for as long as this lives.
class Span {
public:
  Span(const char *category, const char *name) : category(category), name(name), begin(active ? nanoseconds() : 0) {}
  Span(const Span &) = delete;
  ~Span() {
    if (begin) [[unlikely]]
      addSlice(0, category, name, begin, nanoseconds());
  }

private:
  const char *category, *name;
  uint64_t begin;
};

} // namespace chip::trace
