// Links what NVRTC has compiled with -dlto into a module, by running cuport-cc. Valid C and C++.
#ifndef nvJitLink_INCLUDED
#define nvJitLink_INCLUDED

#include <stdint.h>
#include <stdlib.h>

typedef struct nvJitLink* nvJitLinkHandle;

typedef enum nvJitLinkResult {
  NVJITLINK_SUCCESS,
  NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
  NVJITLINK_ERROR_MISSING_ARCH,
  NVJITLINK_ERROR_INVALID_INPUT,
  NVJITLINK_ERROR_PTX_COMPILE,
  NVJITLINK_ERROR_NVVM_COMPILE,
  NVJITLINK_ERROR_INTERNAL
} nvJitLinkResult;

typedef enum nvJitLinkInputType {
  NVJITLINK_INPUT_NONE,
  NVJITLINK_INPUT_CUBIN,
  NVJITLINK_INPUT_PTX,
  NVJITLINK_INPUT_LTOIR,
  NVJITLINK_INPUT_FATBIN,
  NVJITLINK_INPUT_OBJECT,
  NVJITLINK_INPUT_LIBRARY,
  NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

#ifdef __cplusplus
extern "C" {
#endif
// clang-format off

nvJitLinkResult nvJitLinkVersion(unsigned* major, unsigned* minor);
nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle* link);
nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void* data, size_t size, const char* name);
nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char* path);
nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link);
nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle link, size_t* size);
nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle link, void* image);
nvJitLinkResult nvJitLinkGetLinkedPtxSize(nvJitLinkHandle link, size_t* size);
nvJitLinkResult nvJitLinkGetLinkedPtx(nvJitLinkHandle link, char* image);
nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle link, size_t* size);
nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle link, char* log);
nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle link, size_t* size);
nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle link, char* log);
nvJitLinkResult __cuportCreateLink(nvJitLinkHandle* link, uint32_t count, const char** options, const char* header);

// clang-format on

// The path of this header tells the library which toolkit the program was built with.
static __inline__ nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle* link, uint32_t count,
                                                  const char** options) {
  return __cuportCreateLink(link, count, options, __FILE__);
}

#ifdef __cplusplus
}
#endif

#endif
