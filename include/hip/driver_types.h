// The types and constants of HIP's API.
#pragma once

#include <chip/vector_types.h>
#include <hip/hip_common.h>
#include <hip/hip_version.h>

#include <stddef.h>
#include <stdint.h>

// The compiler's own dialect names the types that both share, whichever header comes first.
#if defined(__CUDACC__) && !defined(__HIPCC__)
#include <cuda/driver_types.h>
#endif

#define CHIP_PICK(hip, cuda) hip
#include <chip/api/begin.h>

#include <chip/api/types.h>

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;
typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;
typedef struct hipArrayMapInfo hipArrayMapInfo;
typedef hipMipmappedArray_t hipmipmappedArray;

typedef textureReference *hipTexRef;
typedef hipResourceType hipResourcetype;

#ifdef __cplusplus
extern "C++" {
/// A variable or its address, passed as that address. Overloads would do, but programs give these calls to std::bind.
struct hipNodeSymbol {
  const void *address;
  hipNodeSymbol(decltype(nullptr) = nullptr) : address() {}
  template <class T> hipNodeSymbol(T *const &pointer) : address((const void *)pointer) {}
  template <class T> hipNodeSymbol(const T &variable) : address((const void *)__builtin_addressof(variable)) {}
};
}
#else
typedef const void *hipNodeSymbol;
#endif

#include <chip/api/types/driver.h>

#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)
#define HIP_IPC_HANDLE_SIZE 64
#define HIP_SUCCESS hipSuccess
#define HIP_ERROR_INVALID_VALUE hipErrorInvalidValue
#define HIP_ERROR_NOT_INITIALIZED hipErrorNotInitialized
#define HIP_ERROR_LAUNCH_OUT_OF_RESOURCES hipErrorLaunchOutOfResources

#define hipErrorMemoryAllocation hipErrorOutOfMemory
#define hipErrorInitializationError hipErrorNotInitialized
#define hipErrorMapBufferObjectFailed hipErrorMapFailed
#define hipErrorInvalidResourceHandle hipErrorInvalidHandle

#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipExtHostRegisterCoarseGrained 8
#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1
#define hipMallocSignalMemory 2
#define hipDeviceMallocUncached 3
#define hipEventDisableSystemFence 0x20000000
#define hipEventReleaseToDevice 0x40000000
#define hipEventReleaseToSystem 0x80000000
#define hipExtAnyOrderLaunch 1
#define hipStreamWaitValueGte 0
#define hipStreamWaitValueEq 1
#define hipStreamWaitValueAnd 2
#define hipStreamWaitValueNor 3

typedef enum hipJitOption {
  hipJitOptionMaxRegisters,
  hipJitOptionThreadsPerBlock,
  hipJitOptionWallTime,
  hipJitOptionInfoLogBuffer,
  hipJitOptionInfoLogBufferSizeBytes,
  hipJitOptionErrorLogBuffer,
  hipJitOptionErrorLogBufferSizeBytes,
  hipJitOptionOptimizationLevel,
  hipJitOptionTargetFromContext,
  hipJitOptionTarget,
  hipJitOptionFallbackStrategy,
  hipJitOptionGenerateDebugInfo,
  hipJitOptionLogVerbose,
  hipJitOptionGenerateLineInfo,
  hipJitOptionCacheMode,
  hipJitOptionSm3xOpt,
  hipJitOptionFastCompile,
  hipJitOptionNumOptions
} hipJitOption;

typedef struct hipFunctionLaunchParams {
  hipFunction_t function;
  unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  hipStream_t hStream;
  void **kernelParams;
} hipFunctionLaunchParams;

typedef enum {
  hipMemAllocationGranularityMinimum,
  hipMemAllocationGranularityRecommended
} hipMemAllocationGranularity_flags;

typedef struct hipMemAllocationProp {
  hipMemAllocationType type;
  hipMemAllocationHandleType requestedHandleType;
  hipMemLocation location;
  void *win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
  } allocFlags;
} hipMemAllocationProp;

#include <chip/api/end.h>
