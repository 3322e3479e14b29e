// Makes and ends allocations, streams, events, arrays and textures.
#include "runtime_shim/api/driver/contexts.h"
#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/memory/allocation.h"

#include <algorithm>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

// The runtime API may free it too, after which its address may be another allocation's.
template <class Pointer, class Allocate>
CUresult allocate(Pointer* pointer, cudaError_t (*free)(void*), const Allocate& call) {
  return driver_call([&] {
    void* start = nullptr;
    require(pointer != nullptr);
    succeed(call(&start));
    require(start != nullptr);
    release_with_context(start, [=, made = std::weak_ptr(find_place(start).allocation)] {
      const AllocationPointer held = find_place(start).allocation;
      if (held && held == made.lock()) free(start);
    });
    *pointer = reinterpret_cast<Pointer>(start);
  });
}

template <class Object> CUresult release(Object* object, cudaError_t (*call)(Object*)) {
  return driver_call([&] {
    succeed(call(object));
    forget_in_contexts(object);
  });
}

cudaChannelFormatDesc format_of(CUarray_format format, unsigned channels) {
  const bool is_float = format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT;
  const bool is_signed = format >= CU_AD_FORMAT_SIGNED_INT8;
  const int order = format - (is_signed ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8);
  require((is_float || (order >= 0 && order < 3)) && channels - 1 < 4);
  const int bits = is_float ? format : 8 << order;
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
          is_float    ? cudaChannelFormatKindFloat
          : is_signed ? cudaChannelFormatKindSigned
                      : cudaChannelFormatKindUnsigned};
}

struct Resource {
  cudaResourceDesc description{};
  cudaChannelFormatDesc format{};
};

Resource resource_of(const CUDA_RESOURCE_DESC& given) {
  Resource made{{static_cast<cudaResourceType>(given.resType)}};
  auto& to = made.description.res;
  if (given.resType == CU_RESOURCE_TYPE_ARRAY) {
    to.array.array = array_of(given.res.array.hArray);
    succeed(cudaGetChannelDesc(&made.format, to.array.array));
  } else if (given.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [start, format, channels, bytes] = given.res.linear;
    to.linear = {pointer_of(start), made.format = format_of(format, channels), bytes};
  } else {
    const auto& [start, format, channels, width, height, pitch] = given.res.pitch2D;
    to.pitch2D = {pointer_of(start), made.format = format_of(format, channels), width, height,
                  pitch};
  }
  return made;
}

cudaTextureDesc settings_of(const CUDA_TEXTURE_DESC& given, const cudaChannelFormatDesc& format) {
  const bool normalizes = !(given.flags & CU_TRSF_READ_AS_INTEGER) &&
                          format.f != cudaChannelFormatKindFloat && format.x < 32;
  cudaTextureDesc made{.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode),
                       .readMode =
                           normalizes ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
                       .sRGB = (given.flags & CU_TRSF_SRGB) != 0,
                       .normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0};
  for (std::size_t axis = 0; axis < 3; ++axis)
    made.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
  std::ranges::copy(given.borderColor, made.borderColor);
  return made;
}

} // namespace

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t size) {
  return allocate(pointer, cudaFree, [&](void** start) { return cudaMalloc(start, size); });
}

CUresult cuMemAllocPitch(CUdeviceptr* pointer, size_t* pitch, size_t width, size_t height,
                         unsigned /*element_size*/) {
  return allocate(pointer, cudaFree,
                  [&](void** start) { return cudaMallocPitch(start, pitch, width, height); });
}

CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t size, unsigned flags) {
  return allocate(pointer, cudaFree,
                  [&](void** start) { return cudaMallocManaged(start, size, flags); });
}

CUresult cuMemHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, cudaFreeHost,
                  [&](void** start) { return cudaHostAlloc(start, size, flags); });
}

CUresult cuMemAllocHost(void** pointer, size_t size) { return cuMemHostAlloc(pointer, size, 0); }
CUresult cuMemFree(CUdeviceptr pointer) { return release(pointer_of(pointer), cudaFree); }
CUresult cuMemFreeHost(void* pointer) { return release(pointer, cudaFreeHost); }

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size, CUdeviceptr pointer) {
  return driver_call([&] {
    const auto [allocation, offset] = find_place(pointer_of(pointer));
    require(allocation != nullptr, cudaErrorSymbolNotFound);
    if (start) *start = pointer - offset;
    if (size) *size = allocation->size;
  });
}

CUPORT_FORWARD(cuMemGetInfo, (size_t* free_bytes, size_t* total_bytes),
               cudaMemGetInfo(free_bytes, total_bytes))
CUPORT_FORWARD(cuMemHostRegister, (void* pointer, size_t size, unsigned flags),
               cudaHostRegister(pointer, size, flags))
CUPORT_FORWARD(cuMemHostUnregister, (void* pointer), cudaHostUnregister(pointer))
CUPORT_FORWARD(cuMemHostGetDevicePointer,
               (CUdeviceptr * device_pointer, void* host_pointer, unsigned flags),
               cudaHostGetDevicePointer(reinterpret_cast<void**>(device_pointer), host_pointer,
                                        flags))

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return driver_call([&] {
    succeed(cudaStreamCreateWithPriority(stream, flags, priority));
    release_with_context(*stream, [made = *stream] { cudaStreamDestroy(made); });
  });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamDestroy(CUstream stream) { return release(stream, cudaStreamDestroy); }

CUPORT_FORWARD(cuEventCreate, (CUevent * event, unsigned flags),
               cudaEventCreateWithFlags(event, flags))
CUPORT_FORWARD(cuEventDestroy, (CUevent event), cudaEventDestroy(event))
CUPORT_FORWARD(cuEventQuery, (CUevent event), cudaEventQuery(event))
CUPORT_FORWARD(cuEventSynchronize, (CUevent event), cudaEventSynchronize(event))
CUPORT_FORWARD(cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end),
               cudaEventElapsedTime(milliseconds, start, end))

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* description) {
  return driver_call([&] {
    const auto& [width, height, depth, type, channels, flags] = deref(description);
    const cudaChannelFormatDesc format = format_of(type, channels);
    succeed(cudaMalloc3DArray(reinterpret_cast<cudaArray_t*>(array), &format,
                              {width, height, depth}, flags));
  });
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* description) {
  if (!description) return CUDA_ERROR_INVALID_VALUE;
  const auto& [width, height, format, channels] = *description;
  const CUDA_ARRAY3D_DESCRIPTOR flat{width, height, 0, format, channels, 0};
  return cuArray3DCreate(array, &flat);
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* settings, const CUDA_RESOURCE_VIEW_DESC* view) {
  return driver_call([&] {
    require(!view);
    const auto [description, format] = resource_of(deref(resource));
    const cudaTextureDesc sampling = settings_of(deref(settings), format);
    succeed(cudaCreateTextureObject(texture, &description, &sampling, nullptr));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  return driver_call([&] {
    const Resource made = resource_of(deref(resource));
    succeed(cudaCreateSurfaceObject(surface, &made.description));
  });
}

CUPORT_FORWARD(cuArrayDestroy, (CUarray array), cudaFreeArray(array_of(array)))
CUPORT_FORWARD(cuTexObjectDestroy, (CUtexObject texture), cudaDestroyTextureObject(texture))
CUPORT_FORWARD(cuSurfObjectDestroy, (CUsurfObject surface), cudaDestroySurfaceObject(surface))

CUPORT_FORWARD(cuMemHostGetFlags, (unsigned* flags, void* host_pointer),
               cudaHostGetFlags(flags, host_pointer))
CUPORT_FORWARD(cuMemAdvise,
               (CUdeviceptr pointer, size_t size, CUmem_advise advice, CUdevice device),
               cudaMemAdvise(pointer_of(pointer), size, static_cast<cudaMemoryAdvise>(advice),
                             device))
CUPORT_FORWARD(cuDeviceGetDefaultMemPool, (CUmemoryPool * pool, CUdevice device),
               cudaDeviceGetDefaultMemPool(pool, device))
CUPORT_FORWARD(cuDeviceGetMemPool, (CUmemoryPool * pool, CUdevice device),
               cudaDeviceGetMemPool(pool, device))
CUPORT_FORWARD(cuMemPoolSetAttribute,
               (CUmemoryPool pool, CUmemPool_attribute attribute, void* value),
               cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value))
CUPORT_FORWARD(cuMemPoolGetAttribute,
               (CUmemoryPool pool, CUmemPool_attribute attribute, void* value),
               cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value))
CUPORT_FORWARD(cuMemPoolTrimTo, (CUmemoryPool pool, size_t bytes_to_keep),
               cudaMemPoolTrimTo(pool, bytes_to_keep))
CUPORT_FORWARD(cuStreamGetFlags, (CUstream stream, unsigned* flags),
               cudaStreamGetFlags(stream, flags))
CUPORT_FORWARD(cuStreamGetPriority, (CUstream stream, int* priority),
               cudaStreamGetPriority(stream, priority))
CUPORT_FORWARD(cuGraphInstantiateWithFlags,
               (CUgraphExec * executable, CUgraph graph, unsigned long long flags),
               cudaGraphInstantiateWithFlags(executable, graph, flags))
CUPORT_FORWARD(cuGraphExecDestroy, (CUgraphExec executable), cudaGraphExecDestroy(executable))
CUPORT_FORWARD(cuGraphDestroy, (CUgraph graph), cudaGraphDestroy(graph))

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return driver_call([&] {
    const AllocationPointer allocation = find_place(pointer_of(pointer)).allocation;
    require(value && allocation);
    cudaPointerAttributes all{};
    succeed(cudaPointerGetAttributes(&all, pointer_of(pointer)));
    const auto give = [&]<class T>(T answer) { *static_cast<T*>(value) = answer; };
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(all.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return give(all.devicePointer);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return give(&deref(static_cast<std::byte*>(all.hostPointer)));
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return give(all.isManaged);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return give(all.device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return give(allocation->start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return give(allocation->size);
    default: throw Error(cudaErrorInvalidValue);
    }
  });
}
