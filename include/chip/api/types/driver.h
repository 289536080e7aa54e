// The types of CUDA's driver API that HIP has too.

#define CHIP_UPPER(name) CHIP_PICK(HIP_##name, CU_##name)

CHIP_CONSTANT(CHIP_UPPER(TRSA_OVERRIDE_FORMAT), 1);
CHIP_CONSTANT(CHIP_UPPER(TRSF_READ_AS_INTEGER), 1);
CHIP_CONSTANT(CHIP_UPPER(TRSF_NORMALIZED_COORDINATES), 2);
CHIP_CONSTANT(CHIP_UPPER(TRSF_SRGB), 16);

typedef enum {
  CHIP_UPPER(FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
  CHIP_UPPER(FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
  CHIP_UPPER(FUNC_ATTRIBUTE_CONST_SIZE_BYTES),
  CHIP_UPPER(FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
  CHIP_UPPER(FUNC_ATTRIBUTE_NUM_REGS),
  CHIP_UPPER(FUNC_ATTRIBUTE_PTX_VERSION),
  CHIP_UPPER(FUNC_ATTRIBUTE_BINARY_VERSION),
  CHIP_UPPER(FUNC_ATTRIBUTE_CACHE_MODE_CA),
  CHIP_UPPER(FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
  CHIP_UPPER(FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
  CHIP_UPPER(FUNC_ATTRIBUTE_MAX)
} CHIP_PICK(hipFunction_attribute, CUfunction_attribute);

typedef enum {
  CHIP_UPPER(POINTER_ATTRIBUTE_CONTEXT) = 1,
  CHIP_UPPER(POINTER_ATTRIBUTE_MEMORY_TYPE),
  CHIP_UPPER(POINTER_ATTRIBUTE_DEVICE_POINTER),
  CHIP_UPPER(POINTER_ATTRIBUTE_HOST_POINTER),
  CHIP_UPPER(POINTER_ATTRIBUTE_P2P_TOKENS),
  CHIP_UPPER(POINTER_ATTRIBUTE_SYNC_MEMOPS),
  CHIP_UPPER(POINTER_ATTRIBUTE_BUFFER_ID),
  CHIP_UPPER(POINTER_ATTRIBUTE_IS_MANAGED),
  CHIP_UPPER(POINTER_ATTRIBUTE_DEVICE_ORDINAL),
  CHIP_UPPER(POINTER_ATTRIBUTE_IS_LEGACY_HIP_IPC_CAPABLE),
  CHIP_UPPER(POINTER_ATTRIBUTE_RANGE_START_ADDR),
  CHIP_UPPER(POINTER_ATTRIBUTE_RANGE_SIZE),
  CHIP_UPPER(POINTER_ATTRIBUTE_MAPPED),
  CHIP_UPPER(POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES),
  CHIP_UPPER(POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE),
  CHIP_UPPER(POINTER_ATTRIBUTE_ACCESS_FLAGS),
  CHIP_UPPER(POINTER_ATTRIBUTE_MEMPOOL_HANDLE)
} CHIP_PICK(hipPointer_attribute, CUpointer_attribute);

typedef enum {
  CHIP_UPPER(GET_PROC_ADDRESS_SUCCESS),
  CHIP_UPPER(GET_PROC_ADDRESS_SYMBOL_NOT_FOUND),
  CHIP_UPPER(GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT)
} CHIP_PICK(hipDriverProcAddressQueryResult, CUdriverProcAddressQueryResult);

typedef enum {
  CHIP_UPPER(AD_FORMAT_UNSIGNED_INT8) = 1,
  CHIP_UPPER(AD_FORMAT_UNSIGNED_INT16),
  CHIP_UPPER(AD_FORMAT_UNSIGNED_INT32),
  CHIP_UPPER(AD_FORMAT_SIGNED_INT8) = 8,
  CHIP_UPPER(AD_FORMAT_SIGNED_INT16),
  CHIP_UPPER(AD_FORMAT_SIGNED_INT32),
  CHIP_UPPER(AD_FORMAT_HALF) = 16,
  CHIP_UPPER(AD_FORMAT_FLOAT) = 32
} CHIP_PICK(hipArray_Format, CUarray_format);

typedef enum {
  CHIP_UPPER(RESOURCE_TYPE_ARRAY),
  CHIP_UPPER(RESOURCE_TYPE_MIPMAPPED_ARRAY),
  CHIP_UPPER(RESOURCE_TYPE_LINEAR),
  CHIP_UPPER(RESOURCE_TYPE_PITCH2D)
} CHIP_PICK(HIPresourcetype, CUresourcetype);

typedef enum {
  CHIP_UPPER(TR_ADDRESS_MODE_WRAP),
  CHIP_UPPER(TR_ADDRESS_MODE_CLAMP),
  CHIP_UPPER(TR_ADDRESS_MODE_MIRROR),
  CHIP_UPPER(TR_ADDRESS_MODE_BORDER)
} CHIP_PICK(HIPaddress_mode, CUaddress_mode);

typedef enum { CHIP_UPPER(TR_FILTER_MODE_POINT), CHIP_UPPER(TR_FILTER_MODE_LINEAR) } CHIP_PICK(HIPfilter_mode, CUfilter_mode);

typedef enum {
  CHIP_UPPER(RES_VIEW_FORMAT_NONE),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_1X8),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_2X8),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_4X8),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_1X8),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_2X8),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_4X8),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_1X16),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_2X16),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_4X16),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_1X16),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_2X16),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_4X16),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_1X32),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_2X32),
  CHIP_UPPER(RES_VIEW_FORMAT_UINT_4X32),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_1X32),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_2X32),
  CHIP_UPPER(RES_VIEW_FORMAT_SINT_4X32),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_1X16),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_2X16),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_4X16),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_1X32),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_2X32),
  CHIP_UPPER(RES_VIEW_FORMAT_FLOAT_4X32),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC1),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC2),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC3),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC4),
  CHIP_UPPER(RES_VIEW_FORMAT_SIGNED_BC4),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC5),
  CHIP_UPPER(RES_VIEW_FORMAT_SIGNED_BC5),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC6H),
  CHIP_UPPER(RES_VIEW_FORMAT_SIGNED_BC6H),
  CHIP_UPPER(RES_VIEW_FORMAT_UNSIGNED_BC7)
} CHIP_PICK(HIPresourceViewFormat, CUresourceViewFormat);

typedef struct {
  size_t Width, Height;
  CHIP_PICK(hipArray_Format, CUarray_format) Format;
  unsigned NumChannels;
} CHIP_PICK(HIP_ARRAY_DESCRIPTOR, CUDA_ARRAY_DESCRIPTOR);

typedef struct {
  size_t Width, Height, Depth;
  CHIP_PICK(hipArray_Format, CUarray_format) Format;
  unsigned NumChannels, Flags;
} CHIP_PICK(HIP_ARRAY3D_DESCRIPTOR, CUDA_ARRAY3D_DESCRIPTOR);

typedef struct {
  size_t srcXInBytes, srcY;
  CHIP_PICK(hipMemoryType, CUmemorytype) srcMemoryType;
  const void *srcHost;
  CHIP_PICK(hipDeviceptr_t, CUdeviceptr) srcDevice;
  CHIP_PICK(hipArray_t, CUarray) srcArray;
  size_t srcPitch;
  size_t dstXInBytes, dstY;
  CHIP_PICK(hipMemoryType, CUmemorytype) dstMemoryType;
  void *dstHost;
  CHIP_PICK(hipDeviceptr_t, CUdeviceptr) dstDevice;
  CHIP_PICK(hipArray_t, CUarray) dstArray;
  size_t dstPitch;
  size_t WidthInBytes, Height;
} CHIP_PICK(hip_Memcpy2D, CUDA_MEMCPY2D);

typedef struct {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  CHIP_PICK(hipMemoryType, CUmemorytype) srcMemoryType;
  const void *srcHost;
  CHIP_PICK(hipDeviceptr_t, CUdeviceptr) srcDevice;
  CHIP_PICK(hipArray_t, CUarray) srcArray;
  size_t srcPitch, srcHeight;
  size_t dstXInBytes, dstY, dstZ, dstLOD;
  CHIP_PICK(hipMemoryType, CUmemorytype) dstMemoryType;
  void *dstHost;
  CHIP_PICK(hipDeviceptr_t, CUdeviceptr) dstDevice;
  CHIP_PICK(hipArray_t, CUarray) dstArray;
  size_t dstPitch, dstHeight;
  size_t WidthInBytes, Height, Depth;
} CHIP_PICK(HIP_MEMCPY3D, CUDA_MEMCPY3D);

typedef struct {
  CHIP_PICK(hipDeviceptr_t, CUdeviceptr) dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} CHIP_PICK(HIP_MEMSET_NODE_PARAMS, CUDA_MEMSET_NODE_PARAMS);

typedef struct {
  CHIP_PICK(HIPresourcetype, CUresourcetype) resType;
  union {
    struct {
      CHIP_PICK(hipArray_t, CUarray) hArray;
    } array;
    struct {
      CHIP_PICK(hipMipmappedArray_t, CUmipmappedArray) hMipmappedArray;
    } mipmap;
    struct {
      CHIP_PICK(hipDeviceptr_t, CUdeviceptr) devPtr;
      CHIP_PICK(hipArray_Format, CUarray_format) format;
      unsigned numChannels;
      size_t sizeInBytes;
    } linear;
    struct {
      CHIP_PICK(hipDeviceptr_t, CUdeviceptr) devPtr;
      CHIP_PICK(hipArray_Format, CUarray_format) format;
      unsigned numChannels;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
  unsigned flags;
} CHIP_PICK(HIP_RESOURCE_DESC, CUDA_RESOURCE_DESC);

typedef struct {
  CHIP_PICK(HIPaddress_mode, CUaddress_mode) addressMode[3];
  CHIP_PICK(HIPfilter_mode, CUfilter_mode) filterMode;
  unsigned flags, maxAnisotropy;
  CHIP_PICK(HIPfilter_mode, CUfilter_mode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp, borderColor[4];
} CHIP_PICK(HIP_TEXTURE_DESC, CUDA_TEXTURE_DESC);

typedef struct {
  CHIP_PICK(HIPresourceViewFormat, CUresourceViewFormat) format;
  size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
} CHIP_PICK(HIP_RESOURCE_VIEW_DESC, CUDA_RESOURCE_VIEW_DESC);

#undef CHIP_UPPER
