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
  HIPRTC_JIT_TARGET_FROM_HIPCONTEXT,
  HIPRTC_JIT_TARGET,
  HIPRTC_JIT_FALLBACK_STRATEGY,
  HIPRTC_JIT_GENERATE_DEBUG_INFO,
  HIPRTC_JIT_LOG_VERBOSE,
  HIPRTC_JIT_GENERATE_LINE_INFO,
  HIPRTC_JIT_CACHE_MODE,
  HIPRTC_JIT_NEW_SM3X_OPT,
  HIPRTC_JIT_FAST_COMPILE,
  HIPRTC_JIT_GLOBAL_SYMBOL_NAMES,
  HIPRTC_JIT_GLOBAL_SYMBOL_ADDRESS,
  HIPRTC_JIT_GLOBAL_SYMBOL_COUNT,
  HIPRTC_JIT_LTO,
  HIPRTC_JIT_FTZ,
  HIPRTC_JIT_PREC_DIV,
  HIPRTC_JIT_PREC_SQRT,
  HIPRTC_JIT_FMA,
  HIPRTC_JIT_NUM_OPTIONS,
  HIPRTC_JIT_IR_TO_ISA_OPT_EXT = 10000,
  HIPRTC_JIT_IR_TO_ISA_OPT_COUNT_EXT
} hiprtcJIT_option;

/// A link refuses the kinds before LLVM's.
typedef enum hiprtcJITInputType {
  HIPRTC_JIT_INPUT_CUBIN,
  HIPRTC_JIT_INPUT_PTX,
  HIPRTC_JIT_INPUT_FATBINARY,
  HIPRTC_JIT_INPUT_OBJECT,
  HIPRTC_JIT_INPUT_LIBRARY,
  HIPRTC_JIT_INPUT_NVVM,
  HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES,
  HIPRTC_JIT_INPUT_LLVM_BITCODE = 100,
  HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE,
  HIPRTC_JIT_INPUT_LLVM_ARCHIVES_OF_BUNDLED_BITCODE,
  HIPRTC_JIT_NUM_INPUT_TYPES = HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES + 3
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
