// OpenCL cannot share a device's memory or events between processes. Programs often have such calls
// on paths that they seldom take, so the calls exist, and fail with a message.
#include "runtime_shim/api/driver/result.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

cudaError_t refuse(const char* call) {
  return guarded([&] {
    throw Error(cudaErrorNotSupported, std::string(call) +
                                           " is not supported, since processes cannot share a "
                                           "device's memory or events; pass the data through the "
                                           "host's shared memory");
  });
}

} // namespace

#define REFUSED(name, ...)                                                                         \
  cudaError_t name(__VA_ARGS__) { return refuse(#name); }

REFUSED(cudaIpcGetMemHandle, cudaIpcMemHandle_t*, void*)
REFUSED(cudaIpcOpenMemHandle, void**, cudaIpcMemHandle_t, unsigned)
REFUSED(cudaIpcCloseMemHandle, void*)
REFUSED(cudaIpcGetEventHandle, cudaIpcEventHandle_t*, cudaEvent_t)
REFUSED(cudaIpcOpenEventHandle, cudaEvent_t*, cudaIpcEventHandle_t)
REFUSED(cudaMemPoolExportToShareableHandle, void*, cudaMemPool_t, cudaMemAllocationHandleType,
        unsigned)
REFUSED(cudaMemPoolImportFromShareableHandle, cudaMemPool_t*, void*, cudaMemAllocationHandleType,
        unsigned)
REFUSED(cudaMemPoolExportPointer, cudaMemPoolPtrExportData*, void*)
REFUSED(cudaMemPoolImportPointer, void**, cudaMemPool_t, cudaMemPoolPtrExportData*)

#define REFUSED_BY_DRIVER(name, ...) CUPORT_FORWARD(name, (__VA_ARGS__), refuse(#name))

REFUSED_BY_DRIVER(cuMemExportToShareableHandle, void*, CUmemGenericAllocationHandle,
                  CUmemAllocationHandleType, unsigned long long)
REFUSED_BY_DRIVER(cuMemImportFromShareableHandle, CUmemGenericAllocationHandle*, void*,
                  CUmemAllocationHandleType)
REFUSED_BY_DRIVER(cuIpcGetMemHandle, CUipcMemHandle*, CUdeviceptr)
REFUSED_BY_DRIVER(cuIpcOpenMemHandle, CUdeviceptr*, CUipcMemHandle, unsigned)
REFUSED_BY_DRIVER(cuIpcCloseMemHandle, CUdeviceptr)
REFUSED_BY_DRIVER(cuIpcGetEventHandle, CUipcEventHandle*, CUevent)
REFUSED_BY_DRIVER(cuIpcOpenEventHandle, CUevent*, CUipcEventHandle)
