// NVRTC: compiles CUDA source while the program runs. Its "PTX" and "CUBIN" are both a CHIP code object, the former
// as text.
#pragma once

#include <stdlib.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
#define CHIP_RTC_RESULT(name) NVRTC_##name,
#include <chip/api/rtc_results.def>
} nvrtcResult;

#define CHIP_RTC(name) nvrtc##name
#include <chip/api/rtc.h>

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *code);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *code);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME)
#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result) {
  char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (!name)
    return NVRTC_ERROR_INTERNAL_ERROR;
  *result = name;
  free(name);
  return NVRTC_SUCCESS;
}

template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) { return nvrtcGetTypeName(typeid(T), result); }
#endif
