// NVTX: marks and ranges in CHIP_TRACE's timeline, which shows their text and leaves out colours, domains and names.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
void nvtxMarkA(const char *message);
void nvtxMarkEx(const nvtxEventAttributes_t *event);
int nvtxRangePushA(const char *message);
int nvtxRangePushEx(const nvtxEventAttributes_t *event);
int nvtxRangePop(void);
nvtxRangeId_t nvtxRangeStartA(const char *message);
nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t *event);
void nvtxRangeEnd(nvtxRangeId_t range);
nvtxDomainHandle_t nvtxDomainCreateA(const char *name);
nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char *text);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), nvtxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, range) ((void)(domain), nvtxRangeEnd(range))
#define nvtxDomainDestroy(domain) ((void)(domain))
#define nvtxInitialize(reserved) ((void)(reserved))

#define __CHIP_UNSHOWN_NAME(object, name) ((void)(object), (void)(name))
#define nvtxNameOsThread __CHIP_UNSHOWN_NAME
#define nvtxNameOsThreadA __CHIP_UNSHOWN_NAME
#define nvtxNameCategory __CHIP_UNSHOWN_NAME
#define nvtxNameCategoryA __CHIP_UNSHOWN_NAME
#define nvtxNameCudaDeviceA __CHIP_UNSHOWN_NAME
#define nvtxNameCudaStreamA __CHIP_UNSHOWN_NAME
#define nvtxNameCudaEventA __CHIP_UNSHOWN_NAME
#define nvtxNameCuDeviceA __CHIP_UNSHOWN_NAME
#define nvtxNameCuContextA __CHIP_UNSHOWN_NAME
#define nvtxNameCuStreamA __CHIP_UNSHOWN_NAME
#define nvtxNameCuEventA __CHIP_UNSHOWN_NAME
