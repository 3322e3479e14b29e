// CUDA's driver API, as far as cuport implements it. Valid C and C++.
//
// It works on the same devices, memory and streams as the runtime API, so the two mix freely. A
// call that is not declared here fails to compile, by name.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <cuport/driver/types.h>
#include <cuport/symbol_names.h>
#include <stdlib.h>

#define CUDA_VERSION 12000
#define CUDAAPI
#define CUDA_CB

#define CUPORT_LAUNCH_SHAPE                                                                        \
  CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,        \
      unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream

#ifdef __cplusplus
extern "C" {
#endif
// clang-format off

// Errors and devices
CUresult cuInit(unsigned flags);
CUresult cuDriverGetVersion(int* version);
CUresult cuGetErrorName(CUresult error, const char** name);
CUresult cuGetErrorString(CUresult error, const char** text);
CUresult cuDeviceGet(CUdevice* device, int ordinal);
CUresult cuDeviceGetCount(int* count);
CUresult cuDeviceGetName(char* name, int length, CUdevice device);
CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device);
CUresult cuDeviceGetPCIBusId(char* text, int length, CUdevice device);
CUresult cuDeviceGetByPCIBusId(CUdevice* device, const char* text);
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device);
CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device);
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device);
CUresult cuDeviceCanAccessPeer(int* can_access, CUdevice device, CUdevice peer);
#define cuDeviceGetUuid_v2 cuDeviceGetUuid

// Contexts
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
CUresult cuDevicePrimaryCtxRelease(CUdevice device);
CUresult cuDevicePrimaryCtxReset(CUdevice device);
CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags);
CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device);
CUresult cuCtxDestroy(CUcontext context);
CUresult cuCtxPushCurrent(CUcontext context);
CUresult cuCtxPopCurrent(CUcontext* context);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxGetCurrent(CUcontext* context);
CUresult cuCtxGetDevice(CUdevice* device);
CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version);
CUresult cuCtxSetLimit(CUlimit limit, size_t value);
CUresult cuCtxGetLimit(size_t* value, CUlimit limit);
CUresult cuCtxSetCacheConfig(CUfunc_cache preference);
CUresult cuCtxGetCacheConfig(CUfunc_cache* preference);
CUresult cuCtxGetFlags(unsigned* flags);
CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest);
CUresult cuCtxResetPersistingL2Cache(void);
CUresult cuCtxSynchronize(void);
#define cuCtxDetach cuCtxDestroy

// Modules and their kernels
CUresult cuModuleLoad(CUmodule* module, const char* path);
CUresult cuModuleLoadData(CUmodule* module, const void* image);
CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values);
CUresult cuModuleLoadFatBinary(CUmodule* module, const void* image);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name);
CUresult cuModuleGetGlobal(CUdeviceptr* pointer, size_t* size, CUmodule module, const char* name);
CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options, void** values, unsigned count, CUlibraryOption* hints, void** hint_values, unsigned hint_count);
CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options, void** values, unsigned count, CUlibraryOption* hints, void** hint_values, unsigned hint_count);
CUresult cuLibraryUnload(CUlibrary library);
CUresult cuLibraryGetModule(CUmodule* module, CUlibrary library);
CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name);
CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* size, CUlibrary library, const char* name);
CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel);
CUresult cuLinkCreate(unsigned count, CUjit_option* options, void** values, CUlinkState* state);
CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void* image, size_t size, const char* name, unsigned count, CUjit_option* options, void** values);
CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char* path, unsigned count, CUjit_option* options, void** values);
CUresult cuLinkComplete(CUlinkState state, void** image, size_t* size);
CUresult cuLinkDestroy(CUlinkState state);
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function);
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value);
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_size, size_t shared_bytes);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function, int block_size, size_t shared_bytes, unsigned flags);
CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, CUfunction function, int blocks, int block_size);
CUresult cuFuncGetName(const char** name, CUfunction function);
CUresult cuOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, CUfunction function, CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes, int block_limit);
CUresult CUPORT_IN_STREAM(cuLaunchKernel, (CUPORT_LAUNCH_SHAPE, void** arguments, void** extra));
CUresult CUPORT_IN_STREAM(cuLaunchCooperativeKernel, (CUPORT_LAUNCH_SHAPE, void** arguments));
CUresult CUPORT_IN_STREAM(cuLaunchKernelEx, (const CUlaunchConfig* configuration, CUfunction function, void** arguments, void** extra));
CUresult CUPORT_IN_STREAM(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void* data));

// The oldest way to launch
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z);
CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes);
CUresult cuParamSetSize(CUfunction function, unsigned bytes);
CUresult cuParamSetv(CUfunction function, int offset, void* value, unsigned bytes);
CUresult cuParamSeti(CUfunction function, int offset, unsigned value);
CUresult cuParamSetf(CUfunction function, int offset, float value);
CUresult cuLaunch(CUfunction function);
CUresult cuLaunchGrid(CUfunction function, int width, int height);
CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream);

// Allocation
CUresult cuMemGetInfo(size_t* free_bytes, size_t* total_bytes);
CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size);
CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width, size_t height, unsigned element_size);
CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags);
CUresult cuMemFree(CUdeviceptr pointer);
CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr pointer);
CUresult cuMemAllocHost(void** pointer, size_t size);
CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags);
CUresult cuMemFreeHost(void* pointer);
CUresult cuMemHostRegister(void* pointer, size_t size, unsigned flags);
CUresult cuMemHostUnregister(void* pointer);
CUresult cuMemHostGetDevicePointer(CUdeviceptr* device_pointer, void* host_pointer, unsigned flags);
CUresult cuMemHostGetFlags(unsigned* flags, void* host_pointer);
CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUdevice device);
CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer);
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device);
CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device);
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes_to_keep);
CUresult CUPORT_IN_STREAM(cuMemAllocAsync, (CUdeviceptr* pointer, size_t size, CUstream stream));
CUresult CUPORT_IN_STREAM(cuMemAllocFromPoolAsync, (CUdeviceptr* pointer, size_t size, CUmemoryPool pool, CUstream stream));
CUresult CUPORT_IN_STREAM(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream));
CUresult CUPORT_IN_STREAM(cuMemPrefetchAsync, (CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream));

// Virtual memory
CUresult cuMemGetAllocationGranularity(size_t* granularity, const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags kind);
CUresult cuMemAddressReserve(CUdeviceptr* start, size_t size, size_t alignment, CUdeviceptr wanted, unsigned long long flags);
CUresult cuMemAddressFree(CUdeviceptr start, size_t size);
CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t size, const CUmemAllocationProp* properties, unsigned long long flags);
CUresult cuMemRelease(CUmemGenericAllocationHandle handle);
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle);
CUresult cuMemMap(CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle handle, unsigned long long flags);
CUresult cuMemUnmap(CUdeviceptr start, size_t size);
CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc* accesses, size_t count);

// These always fail: neither processes nor devices can share memory.
CUresult cuMemExportToShareableHandle(void* shareable, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type, unsigned long long flags);
CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shareable, CUmemAllocationHandleType type);
CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr pointer);
CUresult cuIpcOpenMemHandle(CUdeviceptr* pointer, CUipcMemHandle handle, unsigned flags);
CUresult cuIpcCloseMemHandle(CUdeviceptr pointer);
CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event);
CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle);
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags);
CUresult cuCtxDisablePeerAccess(CUcontext peer);

// Copies and fills. Each has a second form that ends in Async, and takes a stream last.
#define CUPORT_TRANSFER(name, ...)                                                                 \
  CUresult CUPORT_IN_STREAM(name, (__VA_ARGS__));                                                  \
  CUresult CUPORT_IN_STREAM(name##Async, (__VA_ARGS__, CUstream stream));
CUPORT_TRANSFER(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t size)
CUPORT_TRANSFER(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t size)
CUPORT_TRANSFER(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t size)
CUPORT_TRANSFER(cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t size)
CUPORT_TRANSFER(cuMemcpyPeer, CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size)
CUPORT_TRANSFER(cuMemcpy2D, const CUDA_MEMCPY2D* copy)
CUPORT_TRANSFER(cuMemcpy3D, const CUDA_MEMCPY3D* copy)
CUPORT_TRANSFER(cuMemsetD8, CUdeviceptr to, unsigned char value, size_t count)
CUPORT_TRANSFER(cuMemsetD16, CUdeviceptr to, unsigned short value, size_t count)
CUPORT_TRANSFER(cuMemsetD32, CUdeviceptr to, unsigned value, size_t count)
CUPORT_TRANSFER(cuMemsetD2D8, CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height)
CUPORT_TRANSFER(cuMemsetD2D16, CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height)
CUPORT_TRANSFER(cuMemsetD2D32, CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height)
#undef CUPORT_TRANSFER
#define cuMemcpy2DUnaligned cuMemcpy2D

// Streams and events
CUresult cuStreamCreate(CUstream* stream, unsigned flags);
CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority);
CUresult cuStreamDestroy(CUstream stream);
CUresult cuStreamGetFlags(CUstream stream, unsigned* flags);
CUresult cuStreamGetPriority(CUstream stream, int* priority);
CUresult CUPORT_IN_STREAM(cuStreamSynchronize, (CUstream stream));
CUresult CUPORT_IN_STREAM(cuStreamQuery, (CUstream stream));
CUresult CUPORT_IN_STREAM(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags));
CUresult CUPORT_IN_STREAM(cuStreamGetId, (CUstream stream, unsigned long long* id));
CUresult CUPORT_IN_STREAM(cuStreamAddCallback, (CUstream stream, CUstreamCallback callback, void* data, unsigned flags));
CUresult cuEventCreate(CUevent* event, unsigned flags);
CUresult cuEventDestroy(CUevent event);
CUresult CUPORT_IN_STREAM(cuEventRecord, (CUevent event, CUstream stream));
CUresult CUPORT_IN_STREAM(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags));
CUresult cuEventQuery(CUevent event);
CUresult cuEventSynchronize(CUevent event);
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);

// Graphs, which are made by capture
CUresult cuGraphDestroy(CUgraph graph);
CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags);
CUresult cuGraphExecDestroy(CUgraphExec executable);
CUresult CUPORT_IN_STREAM(cuStreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode));
CUresult CUPORT_IN_STREAM(cuStreamEndCapture, (CUstream stream, CUgraph* graph));
CUresult CUPORT_IN_STREAM(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus* status));
CUresult CUPORT_IN_STREAM(cuGraphUpload, (CUgraphExec executable, CUstream stream));
CUresult CUPORT_IN_STREAM(cuGraphLaunch, (CUgraphExec executable, CUstream stream));
#define cuGraphInstantiate cuGraphInstantiateWithFlags

// Arrays, textures and surfaces
CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* description);
CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* description);
CUresult cuArrayDestroy(CUarray array);
CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view);
CUresult cuTexObjectDestroy(CUtexObject texture);
CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource);
CUresult cuSurfObjectDestroy(CUsurfObject surface);

// clang-format on
#ifdef __cplusplus
}

// As CUDA 13 has it.
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters,
                                         unsigned flags, CUdevice device) {
  if (parameters && (parameters->execAffinityParams || parameters->cigParams))
    return CUDA_ERROR_NOT_SUPPORTED;
  return cuCtxCreate(context, flags, device);
}
#endif

#endif
