// The parts of the driver API that CCCL's headers name and CHIP lacks. CCCL looks each function up when it first needs
// it, and throws an error that names it.
#pragma once

#include <cuda/cuda.h>

typedef struct CUlaunchConfig_st CUlaunchConfig;
typedef struct CUmemPoolProps_st CUmemPoolProps;
typedef struct CUmemAccessDesc_st CUmemAccessDesc;
typedef union CUlaunchAttributeValue_union CUkernelNodeAttrValue;
typedef int CUkernelNodeAttrID, CUmemPool_attribute, CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
    CUtensorMapFloatOOBfill;

// clang-format off
enum { CU_EVENT_WAIT_DEFAULT };
enum CUmemAccess_flags { CU_MEM_ACCESS_FLAGS_PROT_NONE, CU_MEM_ACCESS_FLAGS_PROT_READ, CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3 };
enum CUmemLocationType { CU_MEM_LOCATION_TYPE_INVALID, CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_LOCATION_TYPE_HOST };
struct CUmemLocation { CUmemLocationType type; int id; };
typedef struct alignas(64) CUtensorMap_st { cuuint64_t opaque[16]; } CUtensorMap;
enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
};
// clang-format on

// Only their types are used.
extern "C" {
typedef CUresult __chip_missing(...);
__chip_missing cuGraphKernelNodeSetAttribute, cuKernelGetAttribute, cuKernelGetName, cuLaunchKernelEx,
    cuLibraryGetManaged, cuMemPoolCreate, cuMemPoolDestroy, cuMemPoolGetAccess, cuMemPoolGetAttribute,
    cuMemPoolSetAccess, cuMemPoolSetAttribute, cuStreamGetCtx, cuTensorMapEncodeTiled;
}
