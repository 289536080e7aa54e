// Calls every function of HIP, of CUDA's runtime and of its driver with one bad argument at a time, among arguments
// that are good for their types. A handle that is stale or foreign, or a size that overflows, must be refused; a null
// pointer must do no harm. All are called with HIP's types, as they are defined.
// PROFILES: intel level0
#include "check.h"

#include <cctype>
#include <cstring>
#include <dlfcn.h>
#include <fnmatch.h>
#include <map>
#include <string>

__device__ int variable[64];
__global__ void nothing() {}

namespace {

enum class Fault { None, Null, Stale, OtherType, Address, Overflow };

/// One good object of each type.
struct Objects {
  Objects() {
    hipMemPoolProps pinned{hipMemAllocationTypePinned, {}, {hipMemLocationTypeDevice, 0}, nullptr, 0, {}};
    auto format = hipCreateChannelDesc<char>();
    CHECK_OK(hipStreamCreate(&stream));
    CHECK_OK(hipEventCreate(&event));
    CHECK_OK(hipEventRecord(event));
    CHECK_OK(hipMemPoolCreate(&pool, &pinned));
    CHECK_OK(hipGraphCreate(&graph, 0));
    CHECK_OK(hipGraphAddEmptyNode(&node, graph, nullptr, 0));
    CHECK_OK(hipGraphInstantiateWithFlags(&exec, graph));
    CHECK_OK(hipUserObjectCreate(&userObject, nullptr, [](void *) {}, 1, hipUserObjectNoDestructorSync));
    CHECK_OK(hipMallocArray(&array, &format, 8, 8));
    CHECK_OK(hipMallocMipmappedArray(&mipmap, &format, {8, 8, 0}, 2));
    CHECK_OK(hipCtxCreate(&context, 0, 0));
    CHECK_OK(hipMallocManaged(&memory, 4096));
  }

  /// The call under test may have destroyed any of them.
  void destroy() {
    hipGraph_t captured;
    for (hipError_t ignored :
         {hipStreamEndCapture(stream, &captured), hipStreamDestroy(stream), hipEventDestroy(event),
          hipMemPoolDestroy(pool), hipGraphExecDestroy(exec), hipGraphDestroy(graph), hipUserObjectRelease(userObject),
          hipFreeArray(array), hipFreeMipmappedArray(mipmap), hipCtxDestroy(context), hipFree(memory)})
      (void)ignored;
  }

  hipStream_t stream;
  hipEvent_t event;
  hipMemPool_t pool;
  hipGraph_t graph;
  hipGraphNode_t node;
  hipGraphExec_t exec;
  hipUserObject_t userObject;
  hipArray_t array;
  hipMipmappedArray_t mipmap;
  hipCtx_t context;
  void *memory;
};

const Objects *good, *stale;
alignas(16) char zeros[16][4096];

template <class T> constexpr std::nullptr_t member = nullptr;
template <> constexpr auto member<hipStream_t> = &Objects::stream;
template <> constexpr auto member<hipEvent_t> = &Objects::event;
template <> constexpr auto member<hipMemPool_t> = &Objects::pool;
template <> constexpr auto member<hipGraph_t> = &Objects::graph;
template <> constexpr auto member<hipGraphNode_t> = &Objects::node;
template <> constexpr auto member<hipGraphExec_t> = &Objects::exec;
template <> constexpr auto member<hipUserObject_t> = &Objects::userObject;
template <> constexpr auto member<hipArray_t> = &Objects::array;
template <> constexpr auto member<hipArray_const_t> = &Objects::array;
template <> constexpr auto member<hipMipmappedArray_t> = &Objects::mipmap;
template <> constexpr auto member<hipMipmappedArray_const_t> = &Objects::mipmap;
template <> constexpr auto member<hipCtx_t> = &Objects::context;

template <class T> constexpr bool hasObject = !std::is_null_pointer_v<std::decay_t<decltype(member<T>)>>;
template <class T>
constexpr bool isHandle = hasObject<T> || std::is_same_v<T, hipModule_t> || std::is_same_v<T, hipFunction_t>;

bool matches(const std::string &patterns, const std::string &text) {
  return !fnmatch(("@(" + patterns + ")").c_str(), text.c_str(), FNM_EXTMATCH);
}

/// One call, and the parameter that gets the fault.
struct Trial {
  std::vector<std::string> names;
  size_t faulty;
  Fault fault;
  size_t next = 0;
  bool applies = false;

  template <class T> T argument() {
    size_t index = next++;
    Fault mine = index == faulty ? fault : Fault::None;
    if constexpr (std::is_pointer_v<T>) {
      if (mine == Fault::Null || (isHandle<T> && mine != Fault::None && mine != Fault::Overflow))
        return applies = true, badPointer<T>(mine);
      return goodPointer<T>(index);
    } else if constexpr (std::is_same_v<T, size_t>) {
      if (mine == Fault::Overflow &&
          matches("bytes|sharedBytes|width|height|count|dependencyCount|offset|x|y", names[index]))
        return applies = true, SIZE_MAX - 2;
      return matches("bytes|width|height|count|pitch|*Pitch", names[index]);
    } else if constexpr (std::is_same_v<T, hipExtent>) {
      applies |= mine == Fault::Overflow;
      return mine == Fault::Overflow ? hipExtent{1ull << 32, 1ull << 32, 1ull << 32} : hipExtent{1, 1, 1};
    } else if constexpr (std::is_same_v<T, hipNodeSymbol>) {
      return mine == Fault::Null ? (applies = true, T(nullptr)) : T(variable);
    } else if constexpr (std::is_same_v<T, hipMemcpyKind>) {
      return hipMemcpyDefault;
    } else if constexpr (std::is_same_v<T, unsigned>) {
      return matches("grid?|block?|threads?", names[index]);
    } else {
      return T(); // NOLINT(bugprone-invalid-enum-default-initialization): an error is as good an answer
    }
  }

  template <class T> T badPointer(Fault mine) {
    if constexpr (hasObject<T>)
      if (mine == Fault::Stale)
        return stale->*member<T>;
    void *other = std::is_same_v<T, hipEvent_t> ? (void *)good->graph : (void *)good->event;
    return (T)(mine == Fault::Null ? nullptr : mine == Fault::Address ? zeros : other);
  }

  template <class T> T goodPointer(size_t index) {
    if constexpr (hasObject<T>)
      return good->*member<T>;
    else if constexpr (std::is_same_v<T, size_t (*)(int)>)
      return nullptr;
    else if constexpr (std::is_function_v<std::remove_pointer_t<T>>)
      return [](auto...) {};
    else if (names[index] == "kernel" || std::is_same_v<T, hipFunction_t>)
      return (T)nothing;
    else if (names[index] == "symbol")
      return (T)variable;
    else if (names[index] == "extra")
      return nullptr;
    else
      return (T)(std::is_void_v<std::remove_pointer_t<T>> ? good->memory : zeros[index]);
  }
};

std::vector<std::string> namesIn(const char *parameters) {
  std::vector<std::string> names(1);
  for (const char *next = parameters; *next; ++next)
    if (*next == ',')
      names.emplace_back();
    else if (std::isalnum(*next))
      names.back() = (std::isalnum(next[-1]) ? names.back() : "") + *next;
  return names;
}

/// A row of the table that has an implementation of its own, or none.
struct Row {
  const char *name, *parameters;
  bool supported;
  size_t count;
  hipError_t (*call)(void *address, Trial &);
};

/// Where such an argument is no fault.
bool tolerated(const std::string &row, const std::string &parameter) {
  return matches("DrvGraph* context|CopyBetweenContexts* *Context|*Occupancy* sharedBytes|*Configur* *",
                 row + " " + parameter);
}

std::map<std::string, int> calls;
int failures = 0;

void tryFaults(const std::string &prefix, const char *name, const Row &row) {
  const auto &[rowName, parameters, supported, count, call] = row;
  std::string function = prefix + name;
  void *address = dlsym(RTLD_DEFAULT, function.c_str());
  CHECK(address);
  Objects objects;
  good = &objects;
  std::vector<std::string> names = namesIn(parameters);
  CHECK(!count || names.size() == count);
  for (size_t faulty = 0; faulty < count; ++faulty)
    for (Fault fault : {Fault::Stale, Fault::OtherType, Fault::Address, Fault::Overflow, Fault::Null}) {
      std::memset(zeros, 0, sizeof zeros);
      Trial trial{names, faulty, fault};
      hipError_t code = call(address, trial);
      calls[prefix] += trial.applies;
      bool mustFail = fault != Fault::Null && !tolerated(rowName, names[faulty]);
      if (trial.applies &&
          (supported ? code == hipErrorUnknown || (mustFail && !code) : code != hipErrorNotSupported)) {
        std::printf("%s gave %d for fault %d in %s\n", function.c_str(), code, int(fault), names[faulty].c_str());
        failures++;
      }
    }
  objects.destroy();
}

template <class Signature> struct Caller;
template <class... Parameters> struct Caller<hipError_t(Parameters...)> {
  static constexpr size_t count = sizeof...(Parameters);

  /// Braces, so that the arguments are made in order.
  struct Call {
    Call(void *address, const Trial &trial, Parameters... arguments)
        : code(trial.applies ? ((hipError_t (*)(Parameters...))address)(arguments...) : hipSuccess) {}
    hipError_t code;
  };
  static hipError_t call(void *address, Trial &trial) {
    return Call{address, trial, trial.argument<Parameters>()...}.code;
  }
};

} // namespace

int main() {
  Objects destroyed;
  destroyed.destroy();
  stale = &destroyed;

  std::map<std::string, Row> rows;
#define CHIP_PICK(hip, cuda) hip
#define CHIP_(name) hip##name
#define CHIP_VOID
#define CHIP_DEFAULT(value)
#define TEXT(expanded) #expanded
#define CHIP_FUNCTION(dialects, name, kind, parameters)                                                                \
  rows[#name] = {#name, TEXT(parameters), !matches("Unsupported", #kind), Caller<hipError_t parameters>::count,        \
                 Caller<hipError_t parameters>::call};
#define CHIP_SYNONYM(...)
#define CHIP_GETTER(...)
#include <chip/api/functions.def>
#undef CHIP_FUNCTION
#undef CHIP_SYNONYM

  auto tryName = [&](const char *dialects, const char *name, const char *row) {
    for (auto [prefix, patterns] : {std::pair("hip", "Hip|Both"), {"cuda", "Cuda|Both"}, {"cu", "Driver"}})
      if (matches(patterns, dialects))
        tryFaults(prefix, name, rows.at(row));
  };
#define CHIP_FUNCTION(dialects, name, ...) tryName(#dialects, #name, #name);
#define CHIP_SYNONYM(dialects, name, original, ...) tryName(#dialects, #name, #original);
#define CHIP_DRIVER(name, original, ...) tryName("Driver", #name, #original);
#include <chip/api/driver_functions.def>
#include <chip/api/functions.def>

  std::printf("calls: %d hip, %d cuda, %d cu\n", calls["hip"], calls["cuda"], calls["cu"]);
  CHECK(!failures && calls["hip"] > 1500 && calls["cuda"] > 1000 && calls["cu"] > 500);
  (void)hipGetLastError();
  nothing<<<1, 1>>>();
  CHECK(DeviceArray<int>(std::vector<int>{7}).read()[0] == 7);
}
