// Streams, events, kernels and launches.

CHIP_CONSTANT(CHIP_(StreamDefault), 0);
CHIP_CONSTANT(CHIP_(StreamNonBlocking), 1);
CHIP_CONSTANT(CHIP_(EventDefault), 0);
CHIP_CONSTANT(CHIP_(EventBlockingSync), 1);
CHIP_CONSTANT(CHIP_(EventDisableTiming), 2);
CHIP_CONSTANT(CHIP_(EventInterprocess), 4);
CHIP_CONSTANT(CHIP_(EventRecordDefault), 0);
CHIP_CONSTANT(CHIP_(EventRecordExternal), 1);
CHIP_CONSTANT(CHIP_(EventWaitDefault), 0);
CHIP_CONSTANT(CHIP_(EventWaitExternal), 1);
CHIP_CONSTANT(CHIP_(OccupancyDefault), 0);
CHIP_CONSTANT(CHIP_(OccupancyDisableCachingOverride), 1);
CHIP_CONSTANT(CHIP_(CooperativeLaunchMultiDeviceNoPreSync), 1);
CHIP_CONSTANT(CHIP_(CooperativeLaunchMultiDeviceNoPostSync), 2);

typedef void (*CHIP_(HostFn_t))(void *userData);
typedef void (*CHIP_(StreamCallback_t))(CHIP_(Stream_t) stream, CHIP_(Error_t) status, void *userData);

typedef struct CHIP_(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
} CHIP_(FuncAttributes);

typedef enum CHIP_(FuncAttribute) {
  CHIP_(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  CHIP_(FuncAttributePreferredSharedMemoryCarveout),
  CHIP_(FuncAttributeNonPortableClusterSizeAllowed) = 14,
  CHIP_(FuncAttributeMax) = 16
} CHIP_(FuncAttribute);

typedef enum CHIP_(SharedCarveout) {
  CHIP_(SharedmemCarveoutDefault) = -1,
  CHIP_(SharedmemCarveoutMaxL1) = 0,
  CHIP_(SharedmemCarveoutMaxShared) = 100
} CHIP_(SharedCarveout);

typedef struct CHIP_(LaunchParams) {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  CHIP_(Stream_t) stream;
} CHIP_(LaunchParams);

typedef enum CHIP_(AccessProperty) { CHIP_(AccessPropertyNormal), CHIP_(AccessPropertyStreaming), CHIP_(AccessPropertyPersisting) } CHIP_(AccessProperty);

typedef struct CHIP_(AccessPolicyWindow) {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  CHIP_(AccessProperty) hitProp, missProp;
} CHIP_(AccessPolicyWindow);

typedef enum CHIP_(SynchronizationPolicy) {
  CHIP_(SyncPolicyAuto) = 1,
  CHIP_(SyncPolicySpin),
  CHIP_(SyncPolicyYield),
  CHIP_(SyncPolicyBlockingSync)
} CHIP_(SynchronizationPolicy);

typedef enum CHIP_(LaunchAttributeID) {
  CHIP_(LaunchAttributeIgnore),
  CHIP_(LaunchAttributeAccessPolicyWindow),
  CHIP_(LaunchAttributeCooperative),
  CHIP_(LaunchAttributeSynchronizationPolicy),
  CHIP_(LaunchAttributeClusterDimension),
  CHIP_(LaunchAttributeProgrammaticStreamSerialization) = 6,
  CHIP_(LaunchAttributePriority) = 8,
  CHIP_(KernelNodeAttributeAccessPolicyWindow) = 1,
  CHIP_(KernelNodeAttributeCooperative) = 2,
  CHIP_(KernelNodeAttributePriority) = 8,
  CHIP_(StreamAttributeAccessPolicyWindow) = 1,
  CHIP_(StreamAttributeSynchronizationPolicy) = 3,
  CHIP_(StreamAttributePriority) = 8
} CHIP_(LaunchAttributeID);

typedef union CHIP_(LaunchAttributeValue) {
  char pad[64];
  CHIP_(AccessPolicyWindow) accessPolicyWindow;
  int cooperative;
  CHIP_(SynchronizationPolicy) syncPolicy;
  struct {
    unsigned x, y, z;
  } clusterDim;
  int programmaticStreamSerializationAllowed;
  int priority;
} CHIP_(LaunchAttributeValue);

typedef CHIP_(LaunchAttributeID) CHIP_(KernelNodeAttrID), CHIP_(StreamAttrID);
typedef CHIP_(LaunchAttributeValue) CHIP_(KernelNodeAttrValue), CHIP_(StreamAttrValue);

typedef struct CHIP_(LaunchAttribute) {
  CHIP_(LaunchAttributeID) id;
  CHIP_(LaunchAttributeValue) val;
} CHIP_(LaunchAttribute);

typedef struct CHIP_(LaunchConfig_t) {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  CHIP_(Stream_t) stream;
  CHIP_(LaunchAttribute) *attrs;
  unsigned numAttrs;
} CHIP_(LaunchConfig_t);
