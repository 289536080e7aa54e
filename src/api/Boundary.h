// What every exported function does around its implementation. Nothing is initialised here: the runtime starts when
// an implementation first asks for a device.
#pragma once

#include "api/Api.h"
#include "support/Trace.h"

namespace chip::api {

/// One exported name.
struct Entry {
  const char *name;
  bool setsLastError;
  bool perThreadStream;

  constexpr bool isCuda() const { return name[0] == 'c'; }
};

/// Inside a catch block: logs the failure, and returns its code.
hipError_t reportFailure(const Entry &entry);
hipError_t reportUnsupported(const Entry &entry);
/// Fails where a capture forbids unsafe calls.
hipError_t checkCaptureMode(const Entry &entry);

/// Makes the null stream mean the thread's own, for as long as this lives.
class PerThreadDefault {
public:
  explicit PerThreadDefault(bool wanted) : wanted(wanted) {
    if (wanted) [[unlikely]]
      set(true);
  }
  PerThreadDefault(const PerThreadDefault &) = delete;
  ~PerThreadDefault() {
    if (wanted) [[unlikely]]
      set(false);
  }

private:
  static void set(bool perThread);
  bool wanted;
};

/// Not inlined, so that all the names with one signature share it.
template <class Result, class... Parameters>
[[gnu::noinline]] hipError_t call(const Entry &entry, Result (*implementation)(Parameters...),
                                  Parameters... arguments) noexcept {
  if (!implementation)
    return reportUnsupported(entry);
  try {
    trace::Span span("api", entry.name);
    PerThreadDefault scope(entry.perThreadStream);
    if constexpr (std::is_void_v<Result>)
      return implementation(arguments...), hipSuccess;
    else
      return implementation(arguments...);
  } catch (...) {
    return reportFailure(entry);
  }
}

/// For a function that returns a value. A failure gives null, or -1 for a number.
template <class Result, class... Parameters>
Result get(const Entry &entry, Result (*implementation)(Parameters...), Parameters... arguments) noexcept {
  try {
    return implementation(arguments...);
  } catch (...) {
    reportFailure(entry);
  }
  if constexpr (std::is_same_v<Result, int>)
    return -1;
  else
    return {};
}

} // namespace chip::api
