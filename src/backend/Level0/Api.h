// The loader's functions, with exceptions, owning handles and typed queries.
#pragma once

#include "backend/Backend.h"
#include "backend/Level0/Validation.h"
#include "backend/Level0/ZeTypes.h"

namespace chip::backend::level0 {

/// Those that came after version 1.2 are null in an older loader.
struct Functions {
#define ZE_FUNCTION(name, minor, ...) ze_result_t (*name)(__VA_ARGS__) = nullptr;
#include "backend/Level0/ZeFunctions.def"
};
extern Functions functions;

constexpr uint32_t oldestVersion = makeVersion(1, 2);

/// Fills `functions` and starts the drivers, or throws what is missing.
void startLoader();

[[noreturn]] void fail(ze_result_t result, const char *call);

inline void check(ze_result_t result, const char *call) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]]
    fail(result, call);
}

template <class Function, class... Arguments> ze_result_t invoke(Function function, Arguments... arguments) {
  if (!validation::enabled) [[likely]]
    return function(arguments...);
  validation::Turn turn;
  return turn.layerIsGone() ? ZE_RESULT_ERROR_UNINITIALIZED : function(arguments...);
}

#define ZE_TRY(name, ...) ::chip::backend::level0::invoke(::chip::backend::level0::functions.name, __VA_ARGS__)
#define ZE_CALL(name, ...) ::chip::backend::level0::check(ZE_TRY(name, __VA_ARGS__), #name)

/// Whether a query or a wait found its work done.
inline bool isReady(ze_result_t result, const char *call) {
  if (result == ZE_RESULT_NOT_READY)
    return false;
  check(result, call);
  return true;
}

template <class Handle> class Owned {
public:
  template <class Release>
  Owned(Handle handle, Release release) : handle(handle), cleanup([=] { invoke(release, handle); }) {}
  /// Stands for a handle that the program owns.
  static Owned borrow(Handle handle) { return Owned(handle); }

  Handle get() const { return handle; }

private:
  explicit Owned(Handle handle) : handle(handle) {}

  Handle handle;
  validation::Cleanup cleanup;
};

/// Calls a function whose last parameter takes a new handle.
template <class Handle, class Function, class... Arguments>
Owned<Handle> create(ze_result_t (*destroy)(Handle), const char *call, Function function, Arguments... arguments) {
  Handle handle = nullptr;
  check(invoke(function, arguments..., &handle), call);
  return {handle, destroy};
}

#define ZE_CREATE(name, destroy, ...) create(functions.destroy, #name, functions.name, __VA_ARGS__)

/// Calls a function whose last parameters are a count and an array.
template <class Element, class Function, class... Arguments>
std::vector<Element> enumerate(const char *call, Function function, Arguments... arguments) {
  uint32_t count = 0;
  check(invoke(function, arguments..., &count, nullptr), call);
  std::vector<Element> elements(count);
  if (count > 0)
    check(invoke(function, arguments..., &count, elements.data()), call);
  elements.resize(count);
  return elements;
}

#define ZE_LIST(Element, name, ...) enumerate<Element>(#name, functions.name __VA_OPT__(, ) __VA_ARGS__)

} // namespace chip::backend::level0
