// Devices and their settings.

CHIP_CONSTANT(CHIP_(DeviceScheduleAuto), 0);
CHIP_CONSTANT(CHIP_(DeviceScheduleSpin), 1);
CHIP_CONSTANT(CHIP_(DeviceScheduleYield), 2);
CHIP_CONSTANT(CHIP_(DeviceScheduleBlockingSync), 4);
CHIP_CONSTANT(CHIP_(DeviceBlockingSync), 4);
CHIP_CONSTANT(CHIP_(DeviceScheduleMask), 7);
CHIP_CONSTANT(CHIP_(DeviceMapHost), 8);
CHIP_CONSTANT(CHIP_(DeviceLmemResizeToMax), 16);
CHIP_CONSTANT(CHIP_(InitDeviceFlagsAreValid), 1);
CHIP_CONSTANT(CHIP_(CpuDeviceId), -1);
CHIP_CONSTANT(CHIP_(InvalidDeviceId), -2);

typedef enum CHIP_PICK(hipDeviceAttribute_t, cudaDeviceAttr) {
#define CHIP_ATTRIBUTE(number, hip, cuda, driver, value) CHIP_PICK(hipDeviceAttribute##hip, cudaDevAttr##cuda) = number,
#define CHIP_HIP_ATTRIBUTE(number, hip, value) CHIP_PICK(hipDeviceAttribute##hip, cudaDevAttrHip##hip) = number,
#include <chip/api/device_attributes.def>
#undef CHIP_ATTRIBUTE
#undef CHIP_HIP_ATTRIBUTE
} CHIP_PICK(hipDeviceAttribute_t, cudaDeviceAttr);

enum { CHIP_(EnableDefault), CHIP_(EnableLegacyStream), CHIP_(EnablePerThreadDefaultStream) };

typedef enum CHIP_(DriverEntryPointQueryResult) {
  CHIP_(DriverEntryPointSuccess),
  CHIP_(DriverEntryPointSymbolNotFound),
  CHIP_(DriverEntryPointVersionNotSufficent)
} CHIP_(DriverEntryPointQueryResult);

typedef enum CHIP_(ComputeMode) {
  CHIP_(ComputeModeDefault),
  CHIP_(ComputeModeExclusive),
  CHIP_(ComputeModeProhibited),
  CHIP_(ComputeModeExclusiveProcess)
} CHIP_(ComputeMode);

typedef enum CHIP_PICK(hipLimit_t, cudaLimit) {
  CHIP_(LimitStackSize),
  CHIP_(LimitPrintfFifoSize),
  CHIP_(LimitMallocHeapSize),
  CHIP_(LimitDevRuntimeSyncDepth),
  CHIP_(LimitDevRuntimePendingLaunchCount),
  CHIP_(LimitMaxL2FetchGranularity),
  CHIP_(LimitPersistingL2CacheSize),
  CHIP_(LimitRange)
} CHIP_PICK(hipLimit_t, cudaLimit);

typedef enum CHIP_PICK(hipFuncCache_t, cudaFuncCache) {
  CHIP_(FuncCachePreferNone),
  CHIP_(FuncCachePreferShared),
  CHIP_(FuncCachePreferL1),
  CHIP_(FuncCachePreferEqual)
} CHIP_PICK(hipFuncCache_t, cudaFuncCache);

typedef enum CHIP_(SharedMemConfig) {
  CHIP_(SharedMemBankSizeDefault),
  CHIP_(SharedMemBankSizeFourByte),
  CHIP_(SharedMemBankSizeEightByte)
} CHIP_(SharedMemConfig);

typedef enum CHIP_(DeviceP2PAttr) {
  CHIP_(DevP2PAttrPerformanceRank) = 1,
  CHIP_(DevP2PAttrAccessSupported),
  CHIP_(DevP2PAttrNativeAtomicSupported),
  CHIP_PICK(hipDevP2PAttrHipArrayAccessSupported, cudaDevP2PAttrCudaArrayAccessSupported)
} CHIP_(DeviceP2PAttr);

typedef struct CHIP_PICK(hipUUID_t, CUuuid_st) {
  char bytes[16];
} CHIP_PICK(hipUUID, cudaUUID_t);

typedef struct CHIP_(DeviceArch_t) {
  unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1;
  unsigned hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1;
  unsigned hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1;
  unsigned hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1;
  unsigned has3dGrid : 1, hasDynamicParallelism : 1;
} CHIP_(DeviceArch_t);

/// The fields of HIP 6 and of CUDA 11 to 13 together.
typedef struct CHIP_PICK(hipDeviceProp_t, cudaDeviceProp) {
  char name[256];
  CHIP_PICK(hipUUID, cudaUUID_t) uuid;
  char luid[8];
  unsigned luidDeviceNodeMask;
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate;
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode;
  int maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear;
  int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2];
  int maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap;
  int maxTexture1DLayered[2], maxTexture2DLayered[3], maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
  int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
  size_t surfaceAlignment;
  int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, asyncEngineCount;
  int unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize;
  int maxThreadsPerMultiProcessor, streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported;
  int singleToDoublePrecisionPerfRatio, pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported;
  int canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost, maxBlocksPerMultiProcessor;
  int accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, CHIP_PICK(sparseHipArraySupported, sparseCudaArraySupported);
  int hostRegisterReadOnlySupported, timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported;
  unsigned gpuDirectRDMAFlushWritesOptions;
  int gpuDirectRDMAWritesOrdering;
  unsigned memoryPoolSupportedHandleTypes;
  int CHIP_PICK(deferredMappingHipArraySupported, deferredMappingCudaArraySupported);
  int ipcEventSupported, clusterLaunch, unifiedFunctionPointers;
  char gcnArchName[256];
  size_t maxSharedMemoryPerMultiProcessor;
  int gcnArch, clockInstructionRate;
  CHIP_(DeviceArch_t) arch;
  unsigned *hdpMemFlushCntl, *hdpRegFlushCntl;
  int cooperativeMultiDeviceUnmatchedFunc, cooperativeMultiDeviceUnmatchedGridDim;
  int cooperativeMultiDeviceUnmatchedBlockDim, cooperativeMultiDeviceUnmatchedSharedMem, isLargeBar, asicRevision;
} CHIP_PICK(hipDeviceProp_t, cudaDeviceProp);
