// Marks and ranges for NVIDIA's profilers. They do nothing, as under CUDA when no profiler runs.
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_t {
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
  union {
    const char* ascii;
    const wchar_t* unicode;
    nvtxStringHandle_t registered;
  } message;
} nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

// clang-format off
#define CUPORT_NVTX_NAMER(name, T, Text) \
  static __inline__ void name(T thing, const Text* text) { (void)thing, (void)text; }
#define CUPORT_NVTX_EVENTS(suffix, Text) \
  static __inline__ void nvtxMark##suffix(const Text* text) { (void)text; } \
  static __inline__ int nvtxRangePush##suffix(const Text* text) { return (void)text, NVTX_NO_PUSH_POP_TRACKING; } \
  static __inline__ nvtxRangeId_t nvtxRangeStart##suffix(const Text* text) { return (void)text, 0; }
#define CUPORT_NVTX_NAMES(suffix, Text) \
  CUPORT_NVTX_NAMER(nvtxNameOsThread##suffix, uint32_t, Text) \
  CUPORT_NVTX_NAMER(nvtxNameCategory##suffix, uint32_t, Text) \
  static __inline__ nvtxDomainHandle_t nvtxDomainCreate##suffix(const Text* text) { return (void)text, (nvtxDomainHandle_t)0; } \
  static __inline__ nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain, const Text* text) { return (void)domain, (void)text, (nvtxStringHandle_t)0; } \
  static __inline__ void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain, uint32_t category, const Text* text) { (void)domain, (void)category, (void)text; }

CUPORT_NVTX_EVENTS(A, char)
CUPORT_NVTX_EVENTS(W, wchar_t)
CUPORT_NVTX_EVENTS(Ex, nvtxEventAttributes_t)
CUPORT_NVTX_NAMES(A, char)
CUPORT_NVTX_NAMES(W, wchar_t)
CUPORT_NVTX_NAMER(nvtxDomainMarkEx, nvtxDomainHandle_t, nvtxEventAttributes_t)

static __inline__ void nvtxInitialize(const void* reserved) { (void)reserved; }
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) { (void)range; }
static __inline__ void nvtxDomainDestroy(nvtxDomainHandle_t domain) { (void)domain; }
static __inline__ int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return (void)domain, nvtxRangePushEx(event); }
static __inline__ int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return (void)domain, nvtxRangePop(); }
static __inline__ nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) { return (void)domain, nvtxRangeStartEx(event); }
static __inline__ void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) { (void)domain, (void)range; }
// clang-format on

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxDomainCreate nvtxDomainCreateA

#endif
