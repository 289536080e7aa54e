// The runtime API's types. Like every file in types/, this has no guard: it is read once for each dialect, between
// chip/api/begin.h and end.h.
//
// Where the vendors differ in a number or in the order of fields, CUDA's holds for both.

#ifndef CHIP_FIRST_DIALECT_READ
typedef enum CHIP_PICK( hipError_t, cudaError) {
  CHIP_(
  Success) = 0,
#define CHIP_ERROR(code, hip, cuda, driver, text) CHIP_PICK(hipError##hip, cudaError##cuda) = code,
#include <chip/api/error_codes.def>
#undef CHIP_ERROR
} CHIP_( Error_t);
#define CHIP_HANDLE(name, hipTag, cudaTag) typedef struct CHIP_PICK(hipTag, cudaTag) * CHIP_(name);
#else
// A file that uses both dialects passes codes and handles from one to the other, so the second takes the first's types.
typedef CHIP_PICK(cudaError_t, hipError_t) CHIP_(Error_t);
CHIP_CONSTANT(CHIP_(Success), (CHIP_(Error_t))0);
#define CHIP_ERROR(code, hip, cuda, driver, text)                                                                      \
  CHIP_CONSTANT(CHIP_PICK(hipError##hip, cudaError##cuda), (CHIP_(Error_t))code);
#include <chip/api/error_codes.def>
#undef CHIP_ERROR
#define CHIP_HANDLE(name, hipTag, cudaTag) typedef CHIP_PICK(cuda##name, hip##name) CHIP_(name);
#endif

CHIP_HANDLE(Stream_t, ihipStream_t, CUstream_st)
CHIP_HANDLE(Event_t, ihipEvent_t, CUevent_st)
CHIP_HANDLE(Function_t, ihipModuleSymbol_t, CUfunc_st)
CHIP_HANDLE(MemPool_t, ihipMemPoolHandle_t, CUmemPoolHandle_st)
CHIP_HANDLE(Graph_t, ihipGraph, CUgraph_st)
CHIP_HANDLE(GraphNode_t, hipGraphNode, CUgraphNode_st)
CHIP_HANDLE(GraphExec_t, hipGraphExec, CUgraphExec_st)
CHIP_HANDLE(UserObject_t, hipUserObject, CUuserObject_st)
#undef CHIP_HANDLE

typedef struct CHIP_(Array) *CHIP_(Array_t);
typedef const struct CHIP_(Array) *CHIP_(Array_const_t);
typedef struct CHIP_(MipmappedArray) *CHIP_(MipmappedArray_t);
typedef const struct CHIP_(MipmappedArray) *CHIP_(MipmappedArray_const_t);

#include <chip/api/types/device.h>
#include <chip/api/types/launch.h>
#include <chip/api/types/memory.h>
#include <chip/api/types/texture.h>

#include <chip/api/types/graph.h>
#include <chip/api/types/sharing.h>

#ifndef CHIP_FIRST_DIALECT_READ
#define CHIP_FIRST_DIALECT_READ
typedef struct textureReference {
  int normalized;
  CHIP_(
  TextureReadMode) readMode;
  CHIP_(
  TextureFilterMode) filterMode;
  CHIP_(
  TextureAddressMode) addressMode[3];
  CHIP_(
  ChannelFormatDesc) channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  CHIP_(
  TextureFilterMode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  float borderColor[4];
} textureReference;
#endif
