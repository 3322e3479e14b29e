// Marks and ranges for NVIDIA's profilers. They do nothing, as under CUDA when no profiler runs.
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;
typedef struct __cuportNvtxDomain* nvtxDomainHandle_t;
typedef struct __cuportNvtxString* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char* ascii;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

// clang-format off
static __inline__ void nvtxMarkA(const char* text) { (void)text; }
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) { (void)event; }
static __inline__ int nvtxRangePushA(const char* text) { return (void)text, NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) { return (void)event, NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* text) { return (void)text, 0; }
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) { return (void)event, 0; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char* name) { (void)thread, (void)name; }
static __inline__ void nvtxNameCategoryA(uint32_t category, const char* name) { (void)category, (void)name; }
static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char* name) { return (void)name, (nvtxDomainHandle_t)0; }
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }
static __inline__ nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char* text) { return (void)domain, (void)text, (nvtxStringHandle_t)0; }
static __inline__ void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { (void)domain, nvtxMarkEx(event); }
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return (void)domain, nvtxRangePushEx(event); }
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return (void)domain, nvtxRangePop(); }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return (void)domain, nvtxRangeStartEx(event); }
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) { (void)domain, (void)range; }
// clang-format on

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
