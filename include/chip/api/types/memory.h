// Memory and copies.

CHIP_CONSTANT(CHIP_(HostAllocDefault), 0);
CHIP_CONSTANT(CHIP_(HostAllocPortable), 1);
CHIP_CONSTANT(CHIP_(HostAllocMapped), 2);
CHIP_CONSTANT(CHIP_(HostAllocWriteCombined), 4);
CHIP_CONSTANT(CHIP_(HostRegisterDefault), 0);
CHIP_CONSTANT(CHIP_(HostRegisterPortable), 1);
CHIP_CONSTANT(CHIP_(HostRegisterMapped), 2);
CHIP_CONSTANT(CHIP_(HostRegisterIoMemory), 4);
CHIP_CONSTANT(CHIP_(HostRegisterReadOnly), 8);
CHIP_CONSTANT(CHIP_(MemAttachGlobal), 1);
CHIP_CONSTANT(CHIP_(MemAttachHost), 2);
CHIP_CONSTANT(CHIP_(MemAttachSingle), 4);

typedef enum CHIP_(MemoryType) {
  CHIP_(MemoryTypeUnregistered),
  CHIP_(MemoryTypeHost),
  CHIP_(MemoryTypeDevice),
  CHIP_(MemoryTypeManaged),
  CHIP_(MemoryTypeArray) = 10,
  CHIP_(MemoryTypeUnified)
} CHIP_(MemoryType);

typedef struct CHIP_PICK(hipPointerAttribute_t, cudaPointerAttributes) {
  CHIP_(MemoryType) type;
  int device;
  void *devicePointer, *hostPointer;
  int isManaged;
  unsigned allocationFlags;
} CHIP_PICK(hipPointerAttribute_t, cudaPointerAttributes);

typedef enum CHIP_(MemcpyKind) {
  CHIP_(MemcpyHostToHost),
  CHIP_(MemcpyHostToDevice),
  CHIP_(MemcpyDeviceToHost),
  CHIP_(MemcpyDeviceToDevice),
  CHIP_(MemcpyDefault),
  CHIP_(MemcpyDeviceToDeviceNoCU) = 1024
} CHIP_(MemcpyKind);

typedef struct CHIP_(PitchedPtr) {
  void *ptr;
  size_t pitch, xsize, ysize;
} CHIP_(PitchedPtr);

typedef struct CHIP_(Extent) {
  size_t width, height, depth;
} CHIP_(Extent);

typedef struct CHIP_(Pos) {
  size_t x, y, z;
} CHIP_(Pos);

static inline __host__ __device__ CHIP_(PitchedPtr)
    CHIP_PICK(make_hipPitchedPtr, make_cudaPitchedPtr)(void *pointer, size_t pitch, size_t width,
                                                                size_t height) {
  CHIP_(PitchedPtr) made = {pointer, pitch, width, height};
  return made;
}

static inline __host__ __device__ CHIP_(Extent)
    CHIP_PICK(make_hipExtent, make_cudaExtent)(size_t width, size_t height, size_t depth) {
  CHIP_(Extent) made = {width, height, depth};
  return made;
}

static inline __host__ __device__ CHIP_(Pos) CHIP_PICK(make_hipPos, make_cudaPos)(size_t x, size_t y, size_t z) {
  CHIP_(Pos) made = {x, y, z};
  return made;
}

typedef struct CHIP_(Memcpy3DParms) {
  CHIP_(Array_t) srcArray;
  CHIP_(Pos) srcPos;
  CHIP_(PitchedPtr) srcPtr;
  CHIP_(Array_t) dstArray;
  CHIP_(Pos) dstPos;
  CHIP_(PitchedPtr) dstPtr;
  CHIP_(Extent) extent;
  CHIP_(MemcpyKind) kind;
} CHIP_(Memcpy3DParms);

typedef struct CHIP_(Memcpy3DPeerParms) {
  CHIP_(Array_t) srcArray;
  CHIP_(Pos) srcPos;
  CHIP_(PitchedPtr) srcPtr;
  int srcDevice;
  CHIP_(Array_t) dstArray;
  CHIP_(Pos) dstPos;
  CHIP_(PitchedPtr) dstPtr;
  int dstDevice;
  CHIP_(Extent) extent;
} CHIP_(Memcpy3DPeerParms);

typedef enum CHIP_(MemoryAdvise) {
  CHIP_(MemAdviseSetReadMostly) = 1,
  CHIP_(MemAdviseUnsetReadMostly),
  CHIP_(MemAdviseSetPreferredLocation),
  CHIP_(MemAdviseUnsetPreferredLocation),
  CHIP_(MemAdviseSetAccessedBy),
  CHIP_(MemAdviseUnsetAccessedBy),
  CHIP_(MemAdviseSetCoarseGrain) = 100,
  CHIP_(MemAdviseUnsetCoarseGrain)
} CHIP_(MemoryAdvise);

typedef enum CHIP_(MemRangeAttribute) {
  CHIP_(MemRangeAttributeReadMostly) = 1,
  CHIP_(MemRangeAttributePreferredLocation),
  CHIP_(MemRangeAttributeAccessedBy),
  CHIP_(MemRangeAttributeLastPrefetchLocation),
  CHIP_(MemRangeAttributeCoherencyMode) = 100
} CHIP_(MemRangeAttribute);

typedef enum CHIP_(MemRangeCoherencyMode) {
  CHIP_(MemRangeCoherencyModeFineGrain),
  CHIP_(MemRangeCoherencyModeCoarseGrain),
  CHIP_(MemRangeCoherencyModeIndeterminate)
} CHIP_(MemRangeCoherencyMode);

typedef enum CHIP_(MemPoolAttr) {
  CHIP_(MemPoolReuseFollowEventDependencies) = 1,
  CHIP_(MemPoolReuseAllowOpportunistic),
  CHIP_(MemPoolReuseAllowInternalDependencies),
  CHIP_(MemPoolAttrReleaseThreshold),
  CHIP_(MemPoolAttrReservedMemCurrent),
  CHIP_(MemPoolAttrReservedMemHigh),
  CHIP_(MemPoolAttrUsedMemCurrent),
  CHIP_(MemPoolAttrUsedMemHigh)
} CHIP_(MemPoolAttr);

typedef enum CHIP_(MemLocationType) {
  CHIP_(MemLocationTypeInvalid),
  CHIP_(MemLocationTypeDevice),
  CHIP_(MemLocationTypeHost),
  CHIP_(MemLocationTypeHostNuma),
  CHIP_(MemLocationTypeHostNumaCurrent)
} CHIP_(MemLocationType);

typedef struct CHIP_(MemLocation) {
  CHIP_(MemLocationType) type;
  int id;
} CHIP_(MemLocation);

typedef enum CHIP_(MemAccessFlags) {
  CHIP_(MemAccessFlagsProtNone),
  CHIP_(MemAccessFlagsProtRead),
  CHIP_(MemAccessFlagsProtReadWrite) = 3
} CHIP_(MemAccessFlags);

typedef struct CHIP_(MemAccessDesc) {
  CHIP_(MemLocation) location;
  CHIP_(MemAccessFlags) flags;
} CHIP_(MemAccessDesc);

typedef enum CHIP_(MemAllocationType) {
  CHIP_(MemAllocationTypeInvalid),
  CHIP_(MemAllocationTypePinned),
  CHIP_(MemAllocationTypeMax) = 0x7fffffff
} CHIP_(MemAllocationType);

typedef enum CHIP_(MemAllocationHandleType) {
  CHIP_(MemHandleTypeNone),
  CHIP_(MemHandleTypePosixFileDescriptor),
  CHIP_(MemHandleTypeWin32),
  CHIP_(MemHandleTypeWin32Kmt) = 4
} CHIP_(MemAllocationHandleType);

typedef struct CHIP_(MemPoolProps) {
  CHIP_(MemAllocationType) allocType;
  CHIP_(MemAllocationHandleType) handleTypes;
  CHIP_(MemLocation) location;
  void *win32SecurityAttributes;
  size_t maxSize;
  unsigned char reserved[56];
} CHIP_(MemPoolProps);
