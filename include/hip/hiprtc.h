// hipRTC: compiles and links HIP source while the program runs.
#pragma once

#include <stdlib.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

typedef enum hiprtcResult {
#define CHIP_RTC_RESULT(name) HIPRTC_##name,
#include <chip/api/rtc_results.def>
  HIPRTC_ERROR_LINKING = 100
} hiprtcResult;

#define CHIP_RTC(name) hiprtc##name
#include <chip/api/rtc.h>

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code);

/// What a program compiled with -fgpu-rdc has in place of code: the input of a link.
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t *size);
hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char *bitcode);

typedef struct chipRtcLink *hiprtcLinkState;

/// A link takes these, and has no use for any but the error log.
typedef enum hiprtcJIT_option {
  HIPRTC_JIT_MAX_REGISTERS,
  HIPRTC_JIT_THREADS_PER_BLOCK,
  HIPRTC_JIT_WALL_TIME,
  HIPRTC_JIT_INFO_LOG_BUFFER,
  HIPRTC_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
  HIPRTC_JIT_ERROR_LOG_BUFFER,
  HIPRTC_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
  HIPRTC_JIT_OPTIMIZATION_LEVEL,
  HIPRTC_JIT_IR_TO_ISA_OPT_EXT = 10000,
  HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT
} hiprtcJIT_option;

typedef enum hiprtcJITInputType {
  HIPRTC_JIT_INPUT_LLVM_BITCODE = 100,
  HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE,
  HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE
} hiprtcJITInputType;

hiprtcResult hiprtcLinkCreate(unsigned optionCount, hiprtcJIT_option *options, void **values, hiprtcLinkState *link);
/// The input is from hiprtcGetBitcode, or an object or archive of hipcc -fgpu-rdc.
hiprtcResult hiprtcLinkAddData(hiprtcLinkState link, hiprtcJITInputType type, void *input, size_t size,
                               const char *name, unsigned optionCount, hiprtcJIT_option *options, void **values);
hiprtcResult hiprtcLinkAddFile(hiprtcLinkState link, hiprtcJITInputType type, const char *path, unsigned optionCount,
                               hiprtcJIT_option *options, void **values);
/// The code lasts as long as the link.
hiprtcResult hiprtcLinkComplete(hiprtcLinkState link, void **code, size_t *size);
hiprtcResult hiprtcLinkDestroy(hiprtcLinkState link);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
