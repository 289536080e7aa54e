// The exported symbols, from the API table.
#include "api/Boundary.h"
#include "api/Parameters.h"

// Every dialect is defined with HIP's types, which are laid out like the others'.
#define CHIP_PICK(hip, cuda) hip
#define CHIP_(name) hip##name
#define CHIP_VOID
#define CHIP_DEFAULT(value)

namespace {

enum class Kind { Call, Unsafe, Query, Lookup, Unsupported };

#define CHIP_IMPLEMENTATION_Call(name) &chip::api::name
#define CHIP_IMPLEMENTATION_Unsafe CHIP_IMPLEMENTATION_Call
#define CHIP_IMPLEMENTATION_Query CHIP_IMPLEMENTATION_Call
#define CHIP_IMPLEMENTATION_Lookup CHIP_IMPLEMENTATION_Call
#define CHIP_IMPLEMENTATION_Unsupported(name) static_cast<Signature *>(nullptr)
#define CHIP_FUNCTION(dialects, name, rowKind, parameters)                                                             \
  struct name##Row {                                                                                                   \
    using Signature = void parameters;                                                                                 \
    static constexpr Kind kind = Kind::rowKind;                                                                        \
    static constexpr auto implementation = CHIP_IMPLEMENTATION_##rowKind(name);                                        \
  };
#define CHIP_SYNONYM(...)
#define CHIP_GETTER(...)
#include <chip/api/functions.def>
#undef CHIP_FUNCTION
#undef CHIP_SYNONYM
#undef CHIP_GETTER

} // namespace

#define CHIP_DEFINE(symbol, name, Row, parameters, isRuntimeApi, perThread)                                            \
  extern "C" CHIP_EXPORT hipError_t symbol(CHIP_PARAMETERS(Row::Signature, parameters)) {                              \
    static constexpr chip::api::Entry entry{#name, isRuntimeApi && Row::kind != Kind::Lookup, perThread};              \
    if constexpr (Row::kind == Kind::Unsafe && entry.isCuda())                                                         \
      if (hipError_t refusal = chip::api::checkCaptureMode(entry))                                                     \
        return refusal;                                                                                                \
    return chip::api::call(entry, Row::implementation CHIP_ARGUMENTS(parameters));                                     \
  }
#define CHIP_DEFINE_RUNTIME(name, Row, parameters)                                                                     \
  CHIP_DEFINE(name, name, Row, parameters, true, false) CHIP_DEFINE(name##_spt, name, Row, parameters, true, true)
#define CHIP_DEFINE_GETTER(symbol, name, Result, parameters)                                                           \
  extern "C" CHIP_EXPORT Result symbol(CHIP_PARAMETERS(decltype(chip::api::name), parameters)) {                       \
    return chip::api::get({#symbol, true, false}, &chip::api::name CHIP_ARGUMENTS(parameters));                        \
  }

#define CHIP_IN_Hip(define, name, ...) define(hip##name, __VA_ARGS__)
#define CHIP_IN_Cuda(define, name, ...) define(cuda##name, __VA_ARGS__)
#define CHIP_IN_Both(...) CHIP_IN_Hip(__VA_ARGS__) CHIP_IN_Cuda(__VA_ARGS__)
#define CHIP_IN_Compiler(define, name, ...) define(__hip##name, __VA_ARGS__)
#define CHIP_IN_Internal(...)

#define CHIP_SYNONYM(dialects, name, original, parameters)                                                             \
  CHIP_IN_##dialects(CHIP_DEFINE_RUNTIME, name, original##Row, parameters)
#define CHIP_FUNCTION(dialects, name, kind, parameters) CHIP_SYNONYM(dialects, name, name, parameters)
#define CHIP_GETTER(dialects, name, implementation, Result, parameters)                                                \
  CHIP_IN_##dialects(CHIP_DEFINE_GETTER, name, implementation, Result, parameters)
#include <chip/api/functions.def>

#define CHIP_DRIVER(name, original, parameters) CHIP_DEFINE(cu##name, cu##name, original##Row, parameters, false, false)
#include <chip/api/driver_functions.def>
