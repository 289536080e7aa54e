// What the calls that share resources take. They are unsupported; programs that treat sharing as optional still build.

CHIP_CONSTANT(CHIP_(IpcMemLazyEnablePeerAccess), 1);
CHIP_CONSTANT(CHIP_(ExternalMemoryDedicated), 1);

typedef struct CHIP_(IpcMemHandle_t) {
  char reserved[64];
} CHIP_(IpcMemHandle_t);

typedef struct CHIP_(IpcEventHandle_t) {
  char reserved[64];
} CHIP_(IpcEventHandle_t);

typedef struct CHIP_(MemPoolPtrExportData) {
  unsigned char reserved[64];
} CHIP_(MemPoolPtrExportData);

typedef void *CHIP_(ExternalMemory_t), *CHIP_(ExternalSemaphore_t);
typedef struct CHIP_(GraphicsResource) *CHIP_(GraphicsResource_t);

typedef enum CHIP_(GraphicsRegisterFlags) {
  CHIP_(GraphicsRegisterFlagsNone),
  CHIP_(GraphicsRegisterFlagsReadOnly),
  CHIP_(GraphicsRegisterFlagsWriteDiscard),
  CHIP_(GraphicsRegisterFlagsSurfaceLoadStore) = 4,
  CHIP_(GraphicsRegisterFlagsTextureGather) = 8,
  CHIP_(GraphicsMapFlagsNone) = 0,
  CHIP_(GraphicsMapFlagsReadOnly),
  CHIP_(GraphicsMapFlagsWriteDiscard)
} CHIP_(GraphicsRegisterFlags);

typedef enum CHIP_(GLDeviceList) {
  CHIP_(GLDeviceListAll) = 1,
  CHIP_(GLDeviceListCurrentFrame),
  CHIP_(GLDeviceListNextFrame) } CHIP_(GLDeviceList);

typedef enum CHIP_(ExternalMemoryHandleType) {
  CHIP_(ExternalMemoryHandleTypeOpaqueFd) = 1,
  CHIP_(ExternalMemoryHandleTypeOpaqueWin32),
  CHIP_(ExternalMemoryHandleTypeOpaqueWin32Kmt)
} CHIP_(ExternalMemoryHandleType);

typedef enum CHIP_(ExternalSemaphoreHandleType) {
  CHIP_(ExternalSemaphoreHandleTypeOpaqueFd) = 1,
  CHIP_(ExternalSemaphoreHandleTypeOpaqueWin32),
  CHIP_(ExternalSemaphoreHandleTypeOpaqueWin32Kmt),
  CHIP_(ExternalSemaphoreHandleTypeTimelineSemaphoreFd) = 9,
  CHIP_(ExternalSemaphoreHandleTypeTimelineSemaphoreWin32)
} CHIP_(ExternalSemaphoreHandleType);

typedef union CHIP_(ExternalHandle) {
  int fd;
  struct {
    void *handle;
    const void *name;
  } win32;
} CHIP_(ExternalHandle);

typedef struct CHIP_(ExternalMemoryHandleDesc) {
  CHIP_(ExternalMemoryHandleType) type;
  CHIP_(ExternalHandle) handle;
  unsigned long long size;
  unsigned flags;
} CHIP_(ExternalMemoryHandleDesc);

typedef struct CHIP_(ExternalMemoryBufferDesc) {
  unsigned long long offset, size;
  unsigned flags;
} CHIP_(ExternalMemoryBufferDesc);

typedef struct CHIP_(ExternalMemoryMipmappedArrayDesc) {
  unsigned long long offset;
  CHIP_(ChannelFormatDesc) formatDesc;
  CHIP_(Extent) extent;
  unsigned flags, numLevels;
} CHIP_(ExternalMemoryMipmappedArrayDesc);

typedef struct CHIP_(ExternalSemaphoreHandleDesc) {
  CHIP_(ExternalSemaphoreHandleType) type;
  CHIP_(ExternalHandle) handle;
  unsigned flags;
} CHIP_(ExternalSemaphoreHandleDesc);

typedef struct CHIP_(ExternalSemaphoreSignalParams) {
  struct {
    struct {
      unsigned long long value;
    } fence;
  } params;
  unsigned flags;
} CHIP_(ExternalSemaphoreSignalParams), CHIP_(ExternalSemaphoreWaitParams);

typedef struct CHIP_(ExternalSemaphoreSignalNodeParams) {
  CHIP_(ExternalSemaphore_t) *extSemArray;
  const CHIP_(ExternalSemaphoreSignalParams) *paramsArray;
  unsigned numExtSems;
} CHIP_(ExternalSemaphoreSignalNodeParams), CHIP_(ExternalSemaphoreWaitNodeParams);
