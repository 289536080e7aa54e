// Graphs and stream capture.

typedef enum CHIP_(StreamCaptureMode) {
  CHIP_(StreamCaptureModeGlobal),
  CHIP_(StreamCaptureModeThreadLocal),
  CHIP_(StreamCaptureModeRelaxed)
} CHIP_(StreamCaptureMode);

typedef enum CHIP_(StreamCaptureStatus) {
  CHIP_(StreamCaptureStatusNone),
  CHIP_(StreamCaptureStatusActive),
  CHIP_(StreamCaptureStatusInvalidated)
} CHIP_(StreamCaptureStatus);

typedef enum CHIP_(StreamUpdateCaptureDependenciesFlags) {
  CHIP_(StreamAddCaptureDependencies),
  CHIP_(StreamSetCaptureDependencies)
} CHIP_(StreamUpdateCaptureDependenciesFlags);

typedef enum CHIP_(GraphNodeType) {
  CHIP_(GraphNodeTypeKernel),
  CHIP_(GraphNodeTypeMemcpy),
  CHIP_(GraphNodeTypeMemset),
  CHIP_(GraphNodeTypeHost),
  CHIP_(GraphNodeTypeGraph),
  CHIP_(GraphNodeTypeEmpty),
  CHIP_(GraphNodeTypeWaitEvent),
  CHIP_(GraphNodeTypeEventRecord),
  CHIP_(GraphNodeTypeExtSemaphoreSignal),
  CHIP_(GraphNodeTypeExtSemaphoreWait),
  CHIP_(GraphNodeTypeMemAlloc),
  CHIP_(GraphNodeTypeMemFree),
  CHIP_(GraphNodeTypeMemcpyFromSymbol),
  CHIP_PICK(hipGraphNodeTypeMemcpyToSymbol, cudaGraphNodeTypeConditional),
  CHIP_(GraphNodeTypeCount)
} CHIP_(GraphNodeType);

typedef struct CHIP_(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} CHIP_(KernelNodeParams);

typedef struct CHIP_(MemsetParams) {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} CHIP_(MemsetParams);

typedef struct CHIP_(HostNodeParams) {
  CHIP_(HostFn_t) fn;
  void *userData;
} CHIP_(HostNodeParams);

typedef struct CHIP_(MemAllocNodeParams) {
  CHIP_(MemPoolProps) poolProps;
  const CHIP_(MemAccessDesc) *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
} CHIP_(MemAllocNodeParams);

typedef struct CHIP_(MemcpyNodeParams) {
  int flags, reserved[3];
  CHIP_(Memcpy3DParms) copyParams;
} CHIP_(MemcpyNodeParams);

typedef struct CHIP_(ChildGraphNodeParams) {
  CHIP_(Graph_t) graph;
} CHIP_(ChildGraphNodeParams);

typedef struct CHIP_(EventWaitNodeParams) {
  CHIP_(Event_t) event;
} CHIP_(EventWaitNodeParams);

typedef struct CHIP_(EventRecordNodeParams) {
  CHIP_(Event_t) event;
} CHIP_(EventRecordNodeParams);

typedef struct CHIP_(MemFreeNodeParams) {
  void *dptr;
} CHIP_(MemFreeNodeParams);

// HIP has no conditional nodes. It has these types because the runtime is written in HIP's.
typedef unsigned long long CHIP_(GraphConditionalHandle);

typedef enum CHIP_(GraphConditionalHandleFlags) { CHIP_(GraphCondAssignDefault) = 1 } CHIP_(GraphConditionalHandleFlags);

typedef enum CHIP_(GraphConditionalNodeType) {
  CHIP_(GraphCondTypeIf),
  CHIP_(GraphCondTypeWhile),
  CHIP_(GraphCondTypeSwitch)
} CHIP_(GraphConditionalNodeType);

typedef struct CHIP_(ConditionalNodeParams) {
  CHIP_(GraphConditionalHandle) handle;
  CHIP_(GraphConditionalNodeType) type;
  unsigned size;
  CHIP_(Graph_t) *phGraph_out;
} CHIP_(ConditionalNodeParams);

typedef struct CHIP_(GraphNodeParams) {
  CHIP_(GraphNodeType) type;
  int reserved0[3];
  union {
    long long reserved1[29];
    CHIP_(KernelNodeParams) kernel;
    CHIP_(MemcpyNodeParams) memcpy;
    CHIP_(MemsetParams) memset;
    CHIP_(HostNodeParams) host;
    CHIP_(ChildGraphNodeParams) graph;
    CHIP_(EventWaitNodeParams) eventWait;
    CHIP_(EventRecordNodeParams) eventRecord;
    CHIP_(MemAllocNodeParams) alloc;
    CHIP_(MemFreeNodeParams) free;
    CHIP_(ConditionalNodeParams) conditional;
  };
  long long reserved2;
} CHIP_(GraphNodeParams);

typedef struct CHIP_(GraphEdgeData) {
  unsigned char from_port, to_port, type, reserved[5];
} CHIP_(GraphEdgeData);

typedef enum CHIP_(GraphExecUpdateResult) {
  CHIP_(GraphExecUpdateSuccess),
  CHIP_(GraphExecUpdateError),
  CHIP_(GraphExecUpdateErrorTopologyChanged),
  CHIP_(GraphExecUpdateErrorNodeTypeChanged),
  CHIP_(GraphExecUpdateErrorFunctionChanged),
  CHIP_(GraphExecUpdateErrorParametersChanged),
  CHIP_(GraphExecUpdateErrorNotSupported),
  CHIP_(GraphExecUpdateErrorUnsupportedFunctionChange),
  CHIP_(GraphExecUpdateErrorAttributesChanged)
} CHIP_(GraphExecUpdateResult);

typedef struct CHIP_(GraphExecUpdateResultInfo) {
  CHIP_(GraphExecUpdateResult) result;
  CHIP_(GraphNode_t) errorNode, errorFromNode;
} CHIP_(GraphExecUpdateResultInfo);

typedef enum CHIP_(GraphInstantiateFlags) {
  CHIP_(GraphInstantiateFlagAutoFreeOnLaunch) = 1,
  CHIP_(GraphInstantiateFlagUpload) = 2,
  CHIP_(GraphInstantiateFlagDeviceLaunch) = 4,
  CHIP_(GraphInstantiateFlagUseNodePriority) = 8
} CHIP_(GraphInstantiateFlags);

typedef enum CHIP_(GraphInstantiateResult) {
  CHIP_(GraphInstantiateSuccess),
  CHIP_(GraphInstantiateError),
  CHIP_(GraphInstantiateInvalidStructure),
  CHIP_(GraphInstantiateNodeOperationNotSupported),
  CHIP_(GraphInstantiateMultipleDevicesNotSupported)
} CHIP_(GraphInstantiateResult);

typedef struct CHIP_(GraphInstantiateParams) {
  unsigned long long flags;
  CHIP_(Stream_t) uploadStream;
  CHIP_(GraphNode_t) errNode_out;
  CHIP_(GraphInstantiateResult) result_out;
} CHIP_(GraphInstantiateParams);

typedef enum CHIP_(GraphMemAttributeType) {
  CHIP_(GraphMemAttrUsedMemCurrent),
  CHIP_(GraphMemAttrUsedMemHigh),
  CHIP_(GraphMemAttrReservedMemCurrent),
  CHIP_(GraphMemAttrReservedMemHigh)
} CHIP_(GraphMemAttributeType);

typedef enum CHIP_(UserObjectFlags) { CHIP_(UserObjectNoDestructorSync) = 1 } CHIP_(UserObjectFlags);

typedef enum CHIP_(UserObjectRetainFlags) { CHIP_(GraphUserObjectMove) = 1 } CHIP_(UserObjectRetainFlags);

typedef enum CHIP_(GraphDebugDotFlags) {
  CHIP_(GraphDebugDotFlagsVerbose) = 1,
  CHIP_(GraphDebugDotFlagsKernelNodeParams) = 4,
  CHIP_(GraphDebugDotFlagsMemcpyNodeParams) = 8,
  CHIP_(GraphDebugDotFlagsMemsetNodeParams) = 16,
  CHIP_(GraphDebugDotFlagsHostNodeParams) = 32,
  CHIP_(GraphDebugDotFlagsEventNodeParams) = 64,
  CHIP_(GraphDebugDotFlagsExtSemasSignalNodeParams) = 128,
  CHIP_(GraphDebugDotFlagsExtSemasWaitNodeParams) = 256,
  CHIP_(GraphDebugDotFlagsKernelNodeAttributes) = 512,
  CHIP_(GraphDebugDotFlagsHandles) = 1024
} CHIP_(GraphDebugDotFlags);
