// What the calls that share resources take. They are unsupported, so a type is complete only where programs that
// treat sharing as optional need it to be.

CHIP_CONSTANT(CHIP_(IpcMemLazyEnablePeerAccess), 1);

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
typedef struct CHIP_(ExternalMemoryHandleDesc) CHIP_(ExternalMemoryHandleDesc);
typedef struct CHIP_(ExternalMemoryBufferDesc) CHIP_(ExternalMemoryBufferDesc);
typedef struct CHIP_(ExternalMemoryMipmappedArrayDesc) CHIP_(ExternalMemoryMipmappedArrayDesc);
typedef struct CHIP_(ExternalSemaphoreHandleDesc) CHIP_(ExternalSemaphoreHandleDesc);
typedef struct CHIP_(ExternalSemaphoreSignalParams) CHIP_(ExternalSemaphoreSignalParams);
typedef struct CHIP_(ExternalSemaphoreWaitParams) CHIP_(ExternalSemaphoreWaitParams);
typedef struct CHIP_(ExternalSemaphoreSignalNodeParams) CHIP_(ExternalSemaphoreSignalNodeParams);
typedef struct CHIP_(ExternalSemaphoreWaitNodeParams) CHIP_(ExternalSemaphoreWaitNodeParams);
