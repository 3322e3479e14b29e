// The C interface of CUDA's runtime, as far as cuport implements it. Valid C and C++.
//
// A call that is not declared here fails to compile, by name. docs/runtime.md says where behaviour
// differs from CUDA's.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include <cuport/symbol_names.h>
#include <driver_types.h>

#define CUDART_VERSION 12000

#ifdef __cplusplus
#define CUPORT_DEFAULT(value) = value
#else
#define CUPORT_DEFAULT(value)
#endif

// CUDA lets device code make these calls too. That costs only the kernels that reach one.
#if defined(__CUDA__) && defined(__CUDA_ARCH__)
#include <cuport/device/builtin.h>
#define CUPORT_ALSO_ON_DEVICE                                                                      \
  __attribute__((host)) CUPORT_UNSUPPORTED("make the call on the host, before or after the "       \
                                           "launch")
// A kernel's children run in the order of their launches, which keeps the order of any streams and
// events. What goes wrong with one is an error on the host.
#define CUPORT_ON_DEVICE_AS(effect, spelling) __attribute__((host)) CUPORT_BUILTIN(effect, spelling)
#define CUPORT_ON_DEVICE_BY(name) __attribute__((host)) CUPORT_SAME_AS(name)
#else
#define CUPORT_ON_DEVICE_BY(name) __host__ __device__
#define CUPORT_ALSO_ON_DEVICE __host__ __device__
#define CUPORT_ON_DEVICE_AS(effect, spelling) __host__ __device__
#endif
#define CUPORT_SUCCEEDS_ON_DEVICE CUPORT_ON_DEVICE_AS(pure, "(0u)")
#define CUPORT_CREATES_ON_DEVICE CUPORT_ON_DEVICE_AS(writes, "(*$0 = 0, 0u)")
#define CUPORT_STREAM cudaStream_t stream CUPORT_DEFAULT(0)

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off

// Errors and versions
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t cudaGetLastError(void);
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t cudaPeekAtLastError(void);
CUPORT_ON_DEVICE_BY(__cuport_device_error_name) const char* cudaGetErrorName(cudaError_t error);
CUPORT_ON_DEVICE_BY(__cuport_device_error_string) const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int* version);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaRuntimeGetVersion(int* version);

// Devices
CUPORT_ALSO_ON_DEVICE cudaError_t cudaGetDeviceCount(int* count);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
cudaError_t CUPORT_OWN_LAYOUT(cudaChooseDevice, (int* device, const cudaDeviceProp* wanted));
cudaError_t CUPORT_OWN_LAYOUT(cudaGetDeviceProperties, (cudaDeviceProp* properties, int device));
CUPORT_ALSO_ON_DEVICE cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceFlags(unsigned* flags);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer);

// Older names, which CUDA 13 dropped
#ifndef cudaThreadSynchronize /* nvcc 13 has dropped it, so builds define it as the other. */
cudaError_t cudaThreadSynchronize(void);
#endif
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* preference);

// Allocation
CUPORT_ON_DEVICE_BY(__cuport_device_malloc) cudaError_t cudaMalloc(void** pointer, size_t size);
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent);
cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags CUPORT_DEFAULT(cudaMemAttachGlobal));
CUPORT_ON_DEVICE_BY(__cuport_device_free) cudaError_t cudaFree(void* pointer);
cudaError_t cudaMallocHost(void** pointer, size_t size);
cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned* flags, void* host_pointer);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
cudaError_t CUPORT_OWN_LAYOUT(cudaPointerGetAttributes, (cudaPointerAttributes* attributes, const void* pointer));
cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device);
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol);
cudaError_t CUPORT_IN_STREAM(cudaMallocAsync, (void** pointer, size_t size, cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaFreeAsync, (void* pointer, cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaMemPrefetchAsync, (const void* pointer, size_t size, int device, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaStreamAttachMemAsync, (cudaStream_t stream, void* pointer, size_t size CUPORT_DEFAULT(0), unsigned flags CUPORT_DEFAULT(cudaMemAttachSingle)));

// Copies and fills
cudaError_t CUPORT_IN_STREAM(cudaMemcpy, (void* to, const void* from, size_t size, cudaMemcpyKind kind));
CUPORT_ON_DEVICE_BY(__cuport_device_copy) cudaError_t CUPORT_IN_STREAM(cudaMemcpyAsync, (void* to, const void* from, size_t size, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy2D, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind));
CUPORT_ON_DEVICE_BY(__cuport_device_copy_rows) cudaError_t CUPORT_IN_STREAM(cudaMemcpy2DAsync, (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy3D, (const cudaMemcpy3DParms* copy));
CUPORT_ALSO_ON_DEVICE cudaError_t CUPORT_IN_STREAM(cudaMemcpy3DAsync, (const cudaMemcpy3DParms* copy, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyPeer, (void* to, int to_device, const void* from, int from_device, size_t size));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyPeerAsync, (void* to, int to_device, const void* from, int from_device, size_t size, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy3DPeer, (const cudaMemcpy3DPeerParms* copy));
cudaError_t CUPORT_IN_STREAM(cudaMemcpy3DPeerAsync, (const cudaMemcpy3DPeerParms* copy, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyToSymbol, (const void* symbol, const void* from, size_t size, size_t offset CUPORT_DEFAULT(0), cudaMemcpyKind kind CUPORT_DEFAULT(cudaMemcpyHostToDevice)));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyToSymbolAsync, (const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyFromSymbol, (void* to, const void* symbol, size_t size, size_t offset CUPORT_DEFAULT(0), cudaMemcpyKind kind CUPORT_DEFAULT(cudaMemcpyDeviceToHost)));
cudaError_t CUPORT_IN_STREAM(cudaMemcpyFromSymbolAsync, (void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemset, (void* to, int value, size_t size));
CUPORT_ON_DEVICE_BY(__cuport_device_fill) cudaError_t CUPORT_IN_STREAM(cudaMemsetAsync, (void* to, int value, size_t size, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemset2D, (void* to, size_t pitch, int value, size_t width, size_t height));
CUPORT_ON_DEVICE_BY(__cuport_device_fill_rows) cudaError_t CUPORT_IN_STREAM(cudaMemset2DAsync, (void* to, size_t pitch, int value, size_t width, size_t height, CUPORT_STREAM));
cudaError_t CUPORT_IN_STREAM(cudaMemset3D, (cudaPitchedPtr to, int value, cudaExtent extent));
CUPORT_ALSO_ON_DEVICE cudaError_t CUPORT_IN_STREAM(cudaMemset3DAsync, (cudaPitchedPtr to, int value, cudaExtent extent, CUPORT_STREAM));

// Streams
cudaError_t cudaStreamCreate(cudaStream_t* stream);
CUPORT_CREATES_ON_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue* value);
cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t CUPORT_IN_STREAM(cudaStreamSynchronize, (cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaStreamGetId, (cudaStream_t stream, unsigned long long* id));
cudaError_t CUPORT_IN_STREAM(cudaStreamQuery, (cudaStream_t stream));
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t CUPORT_IN_STREAM(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags CUPORT_DEFAULT(0)));
cudaError_t CUPORT_IN_STREAM(cudaStreamAddCallback, (cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags));
cudaError_t CUPORT_IN_STREAM(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void* data));

// Events
cudaError_t cudaEventCreate(cudaEvent_t* event);
CUPORT_CREATES_ON_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t CUPORT_IN_STREAM(cudaEventRecord, (cudaEvent_t event, CUPORT_STREAM));
CUPORT_SUCCEEDS_ON_DEVICE cudaError_t CUPORT_IN_STREAM(cudaEventRecordWithFlags, (cudaEvent_t event, CUPORT_STREAM, unsigned flags CUPORT_DEFAULT(0)));

// Kernels
cudaError_t CUPORT_IN_STREAM(cudaLaunchKernel, (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaLaunchCooperativeKernel, (const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes, cudaStream_t stream));
cudaError_t CUPORT_IN_STREAM(cudaLaunchKernelExC, (const cudaLaunchConfig_t* configuration, const void* kernel, void** arguments));
CUPORT_ALSO_ON_DEVICE cudaError_t CUPORT_OWN_LAYOUT(cudaFuncGetAttributes, (cudaFuncAttributes* attributes, const void* kernel));
cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference);
cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig banks);
cudaError_t cudaFuncGetName(const char** name, const void* kernel);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks, int block_size);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size, size_t shared_bytes);
CUPORT_ALSO_ON_DEVICE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int block_size, size_t shared_bytes, unsigned flags);

// What the compiler makes of `kernel<<<...>>>` and of a __managed__ variable in host code
__host__ __device__ unsigned CUPORT_IN_STREAM(__cudaPushCallConfiguration, (dim3 grid, dim3 block, size_t shared_bytes CUPORT_DEFAULT(0), CUPORT_STREAM));
void* __cuportManagedAddress(void* shadow);

// These always fail: processes cannot share a device's memory or events.
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer);
cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned flags);
cudaError_t cudaIpcCloseMemHandle(void* pointer);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);

// clang-format on

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  const cudaExtent extent = {width, height, depth};
  return extent;
}

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  const cudaPos position = {x, y, z};
  return position;
}

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void* ptr, size_t pitch, size_t xsize,
                                                     size_t ysize) {
  const cudaPitchedPtr pointer = {ptr, pitch, xsize, ysize};
  return pointer;
}

#ifdef __cplusplus
}
#endif

#include <cuport/graph/api.h>
#include <cuport/pool/api.h>
#include <cuport/texture/api.h>

#endif
