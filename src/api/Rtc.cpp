// hipRTC and NVRTC. They have their own result codes, and need no device.
#include "jit/Rtc.h"

#include "core/HandleTable.h"
#include "image/TextForm.h"
#include "support/Log.h"

#include <cuda/driver_types.h>
#include <cuda/nvrtc.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <utility>

namespace chip {
namespace {

struct Program {
  RtcRequest request;
  RtcReply reply;
  bool compiled() const { return reply.status == RtcReply::Compiled; }
};

struct Link : Program {
  char *errorLog = nullptr;
  size_t errorLogSize = 0;
};

void demand(bool holds, hiprtcResult otherwise = HIPRTC_ERROR_INVALID_INPUT) {
  if (!holds)
    throw otherwise;
}

template <class Result, class Body> Result guarded(Body body) {
  try {
    body();
    return Result{};
  } catch (hiprtcResult result) {
    return static_cast<Result>(result);
  } catch (const std::bad_alloc &) {
    return static_cast<Result>(HIPRTC_ERROR_OUT_OF_MEMORY);
  } catch (const std::exception &) {
    return static_cast<Result>(HIPRTC_ERROR_INTERNAL_ERROR);
  }
}

Program &programOf(hiprtcProgram handle) {
  demand(Handles<Program>::contains(handle), HIPRTC_ERROR_INVALID_PROGRAM);
  return Handles<Program>::get(handle);
}

Link &linkOf(hiprtcLinkState handle) {
  demand(Handles<Link>::contains(handle));
  return Handles<Link>::get(handle);
}

template <class T> void give(T *place, T value) {
  demand(place);
  *place = value;
}

std::vector<std::string> strings(int count, const char *const *texts) {
  demand(count == 0 || (count > 0 && texts && std::find(texts, texts + count, nullptr) == texts + count));
  return {texts, texts + count};
}

void create(bool cuda, hiprtcProgram *handle, const char *source, const char *name, int count,
            const char *const *headers, const char *const *names) {
  demand(handle, HIPRTC_ERROR_INVALID_PROGRAM);
  demand(source);
  auto program = std::make_shared<Program>();
  program->request = {.cuda = cuda, .source = {name && *name ? name : "default_program", source}};
  std::vector<std::string> texts = strings(count, headers);
  for (const std::string &header : strings(count, names))
    program->request.headers.push_back({header, texts[program->request.headers.size()]});
  *handle = Handles<Program>::add<hiprtcProgram>(std::move(program));
}

void destroy(hiprtcProgram *handle) {
  demand(handle && Handles<Program>::contains(*handle), HIPRTC_ERROR_INVALID_PROGRAM);
  Handles<Program>::remove(std::exchange(*handle, nullptr));
}

void addName(Program &program, const char *expression) {
  demand(expression && *expression);
  demand(!program.compiled(), HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  program.request.nameExpressions.emplace_back(expression);
}

void compile(Program &program, int count, const char *const *options) {
  program.request.options = strings(count, options);
  program.reply = jit::compileSource(program.request);
  demand(program.reply.status != RtcReply::InvalidOption, HIPRTC_ERROR_INVALID_OPTION);
  demand(program.compiled(), HIPRTC_ERROR_COMPILATION);
}

const char *loweredName(const Program &program, const char *expression) {
  demand(expression);
  demand(program.compiled(), HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  const std::vector<std::string> &known = program.request.nameExpressions;
  auto found = std::ranges::find(known, expression);
  demand(found != known.end(), HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  return program.reply.loweredNames.at(found - known.begin()).c_str();
}

/// NVRTC's log always has its terminator. hipRTC's is empty when there is nothing to say.
std::string_view logOf(hiprtcProgram handle) {
  const Program &program = programOf(handle);
  const std::string &log = program.reply.log;
  return {log.c_str(), log.size() + (program.request.cuda || !log.empty())};
}

std::string_view codeOf(hiprtcProgram handle, bool relocatable = false) {
  const Program &program = programOf(handle);
  demand(program.compiled() && program.reply.relocatable == relocatable, HIPRTC_ERROR_INVALID_PROGRAM);
  return program.reply.code;
}

/// With its terminator.
std::string textOf(hiprtcProgram handle) {
  std::string_view code = codeOf(handle);
  return toTextForm({reinterpret_cast<const uint8_t *>(code.data()), code.size()}) + '\0';
}

/// Only a log can be empty, and then needs no place.
void copyOut(char *place, std::string_view bytes) {
  demand(place || bytes.empty());
  bytes.copy(place, bytes.size());
}

void createLink(unsigned count, const hiprtcJIT_option *options, void **values, hiprtcLinkState *handle) {
  demand(handle && (count == 0 || (options && values)));
  auto link = std::make_shared<Link>();
  for (unsigned i = 0; i < count; i++)
    if (options[i] == HIPRTC_JIT_ERROR_LOG_BUFFER)
      link->errorLog = static_cast<char *>(values[i]);
    else if (options[i] == HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
      link->errorLogSize = reinterpret_cast<size_t>(values[i]);
  *handle = Handles<Link>::add<hiprtcLinkState>(std::move(link));
}

void addPart(Link &link, hiprtcJITInputType type, std::string part) {
  demand(!part.empty() && type >= HIPRTC_JIT_INPUT_LLVM_BITCODE);
  link.request.parts.push_back(std::move(part));
}

void completeLink(Link &link, void **code, size_t *size) {
  demand(code && size && !link.request.parts.empty());
  link.reply = jit::compileSource(link.request);
  if (link.errorLog && link.errorLogSize)
    link.errorLog[link.reply.log.copy(link.errorLog, link.errorLogSize - 1)] = 0;
  else if (!link.compiled())
    log::warning("hiprtcLinkComplete: ", link.reply.log);
  demand(link.compiled(), HIPRTC_ERROR_LINKING);
  *code = link.reply.code.data();
  *size = link.reply.code.size();
}

} // namespace
} // namespace chip

using namespace chip;

#define DEFINE(prefix, name, parameters, ...)                                                                          \
  prefix##Result prefix##name parameters {                                                                             \
    return guarded<prefix##Result>([&] {                                                                               \
      [[maybe_unused]] constexpr bool cuda = *#prefix == 'n';                                                          \
      __VA_ARGS__;                                                                                                     \
    });                                                                                                                \
  }
#define DEFINE_BOTH(...) DEFINE(hiprtc, __VA_ARGS__) DEFINE(nvrtc, __VA_ARGS__)
#define DEFINE_OUTPUT(prefix, name, bytes)                                                                             \
  DEFINE(prefix, Get##name##Size, (hiprtcProgram program, size_t *size), demand(size), *size = (bytes).size())         \
  DEFINE(prefix, Get##name, (hiprtcProgram program, char *place),                                                      \
         demand(place || Handles<Program>::contains(program)), copyOut(place, bytes))

DEFINE_BOTH(Version, (int *major, int *minor), give(major, cuda ? CUDART_VERSION / 1000 : HIP_VERSION_MAJOR),
            give(minor, cuda ? CUDART_VERSION % 1000 / 10 : HIP_VERSION_MINOR))
DEFINE_BOTH(CreateProgram,
            (hiprtcProgram * program, const char *source, const char *name, int headerCount, const char *const *headers,
             const char *const *includeNames),
            create(cuda, program, source, name, headerCount, headers, includeNames))
DEFINE_BOTH(DestroyProgram, (hiprtcProgram * program), destroy(program))
DEFINE_BOTH(AddNameExpression, (hiprtcProgram program, const char *expression), addName(programOf(program), expression))
DEFINE_BOTH(CompileProgram, (hiprtcProgram program, int optionCount, const char *const *options),
            compile(programOf(program), optionCount, options))
DEFINE_BOTH(GetLoweredName, (hiprtcProgram program, const char *expression, const char **name),
            give(name, loweredName(programOf(program), expression)))

DEFINE_OUTPUT(hiprtc, ProgramLog, logOf(program))
DEFINE_OUTPUT(hiprtc, Code, codeOf(program))
DEFINE_OUTPUT(hiprtc, Bitcode, codeOf(program, true))
DEFINE_OUTPUT(nvrtc, ProgramLog, logOf(program))
DEFINE_OUTPUT(nvrtc, PTX, textOf(program))
DEFINE_OUTPUT(nvrtc, CUBIN, codeOf(program))

DEFINE(nvrtc, GetNumSupportedArchs, (int *count), give(count, 1))
DEFINE(nvrtc, GetSupportedArchs, (int *architectures), give(architectures, 80))

DEFINE(hiprtc, LinkCreate, (unsigned optionCount, hiprtcJIT_option *options, void **values, hiprtcLinkState *link),
       createLink(optionCount, options, values, link))
DEFINE(hiprtc, LinkAddData,
       (hiprtcLinkState link, hiprtcJITInputType type, void *input, size_t size, const char *, unsigned,
        hiprtcJIT_option *, void **),
       demand(input), addPart(linkOf(link), type, {static_cast<const char *>(input), size}))
DEFINE(hiprtc, LinkAddFile,
       (hiprtcLinkState link, hiprtcJITInputType type, const char *path, unsigned, hiprtcJIT_option *, void **),
       demand(path);
       std::ifstream file(path); addPart(linkOf(link), type, {std::istreambuf_iterator<char>(file), {}}))
DEFINE(hiprtc, LinkComplete, (hiprtcLinkState link, void **code, size_t *size), completeLink(linkOf(link), code, size))
DEFINE(hiprtc, LinkDestroy, (hiprtcLinkState link), linkOf(link), Handles<Link>::remove(link))

const char *hiprtcGetErrorString(hiprtcResult result) {
  switch (result) {
#define CHIP_RTC_RESULT(name)                                                                                          \
  case HIPRTC_##name: return "HIPRTC_" #name;
#include <chip/api/rtc_results.def>
  case HIPRTC_ERROR_LINKING: return "HIPRTC_ERROR_LINKING";
  }
  return "Invalid HIPRTC error code";
}

const char *nvrtcGetErrorString(nvrtcResult result) {
  switch (result) {
#define CHIP_RTC_RESULT(name)                                                                                          \
  case NVRTC_##name: return "NVRTC_" #name;
#include <chip/api/rtc_results.def>
  }
  return "NVRTC_ERROR unknown";
}
