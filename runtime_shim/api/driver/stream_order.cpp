// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/commands/array_copy.h"
#include "runtime_shim/commands/host_call.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport;
using namespace cuport::api;
using namespace cuport::runtime;

namespace {

struct Order {
  CUstream stream;
  Call call;
};

CUresult copy(const void* to, const void* from, size_t size, cudaMemcpyKind kind, Order order) {
  return driver_call(
      [&] { Stream(named(order.stream)).run(Copy({to}, {from}, {size, 1, 1}, kind, order.call)); });
}

texture::Side side_of(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array,
                      const cudaPos& corner, size_t pitch, size_t rows, const cudaExtent& extent) {
  require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
  if (type == CU_MEMORYTYPE_ARRAY) return texture::Side::in_array(array_of(array), corner);
  void* const start = type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_of(device);
  return {.memory = box_at({start, pitch ? pitch : corner.x + extent.width, 0,
                            rows ? rows : corner.y + extent.height},
                           corner, extent)};
}

CUresult copy(const CUDA_MEMCPY3D* parameters, Order order) {
  return driver_call([&] {
    const CUDA_MEMCPY3D& p = deref(parameters);
    const cudaExtent extent{p.WidthInBytes, p.Height, p.Depth};
    const texture::Side to =
        side_of(p.dstMemoryType, p.dstHost, p.dstDevice, p.dstArray,
                {p.dstXInBytes, p.dstY, p.dstZ}, p.dstPitch, p.dstHeight, extent);
    const texture::Side from =
        side_of(p.srcMemoryType, p.srcHost, p.srcDevice, p.srcArray,
                {p.srcXInBytes, p.srcY, p.srcZ}, p.srcPitch, p.srcHeight, extent);
    Stream(named(order.stream))
        .run(texture::ArrayCopy::of_box(to, from, extent, cudaMemcpyDefault, order.call));
  });
}

CUresult copy(const CUDA_MEMCPY2D* p, Order order) {
  if (!p) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_MEMCPY3D box{p->srcXInBytes,
                          p->srcY,
                          0,
                          0,
                          p->srcMemoryType,
                          p->srcHost,
                          p->srcDevice,
                          p->srcArray,
                          p->srcPitch,
                          0,
                          p->dstXInBytes,
                          p->dstY,
                          0,
                          0,
                          p->dstMemoryType,
                          p->dstHost,
                          p->dstDevice,
                          p->dstArray,
                          p->dstPitch,
                          0,
                          p->WidthInBytes,
                          p->Height,
                          1};
  return copy(&box, order);
}

template <class Element>
CUresult fill(CUdeviceptr to, size_t pitch, Element value, size_t width, size_t height,
              Order order) {
  return driver_call([&] {
    Stream(named(order.stream))
        .run(Fill({pointer_of(to), pitch, value, sizeof value, width, height}, order.call));
  });
}

// The arguments lie in one buffer, each at a multiple of its alignment.
std::vector<void*> unpacked(CUfunction function, void** extra) {
  std::byte* buffer = nullptr;
  std::size_t bytes = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    require(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER || extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<std::byte*>(extra[1]);
    else
      bytes = deref(static_cast<std::size_t*>(extra[1]));
  }
  const LoadedKernel& kernel = load_kernel(current_device(), function);
  const module::MemoryUse& memory = kernel.kernel().memory;
  std::vector<void*> arguments;
  std::size_t offset = 0;
  for (const std::size_t size : kernel.argument_sizes) {
    const std::size_t widest = size & -size;
    const auto kind =
        memory.types[memory.views[memory.arguments.at(arguments.size()).view].type].kind;
    if (offset % widest != 0 && kind >= module::TypeKind::Array) {
      fail_at_exit();
      throw Error(cudaErrorNotSupported, "the place of a struct among the packed arguments of " +
                                             kernel.title() +
                                             " is not known; pass an array of "
                                             "pointers to the arguments instead");
    }
    offset = (offset + widest - 1) / widest * widest + size;
    require(buffer && offset <= bytes);
    arguments.push_back(buffer + offset - size);
  }
  return arguments;
}

} // namespace

CUresult cuLaunchKernelEx(const CUlaunchConfig* configuration, CUfunction function,
                          void** arguments, void** extra) {
  return driver_call([&] {
    const CUlaunchConfig& given = deref(configuration);
    require((!arguments || !extra) && (given.attrs || given.numAttrs == 0));
    std::vector<cudaLaunchAttribute> attributes;
    for (const auto& [id, value] : std::span(given.attrs, given.numAttrs))
      attributes.push_back(
          {static_cast<cudaLaunchAttributeID>(id), {.cooperative = value.cooperative}});
    const cudaLaunchConfig_t launch{{given.gridDimX, given.gridDimY, given.gridDimZ},
                                    {given.blockDimX, given.blockDimY, given.blockDimZ},
                                    given.sharedMemBytes,
                                    given.hStream,
                                    attributes.data(),
                                    given.numAttrs};
    std::vector<void*> packed = extra ? unpacked(function, extra) : std::vector<void*>();
    succeed(cudaLaunchKernelExC(&launch, function, extra ? packed.data() : arguments));
  });
}

CUresult cuLaunchKernel(CUPORT_LAUNCH_SHAPE, void** arguments, void** extra) {
  const CUlaunchConfig configuration{grid_x,  grid_y,  grid_z,       block_x,
                                     block_y, block_z, shared_bytes, stream};
  return cuLaunchKernelEx(&configuration, function, arguments, extra);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data,
                             unsigned flags) {
  return driver_call([&] {
    require(callback && flags == 0);
    Stream(named(stream)).run(HostCall([=](cudaError_t status) {
      callback(stream, result_of(status), data);
    }));
  });
}

CUPORT_FORWARD(cuLaunchCooperativeKernel, (CUPORT_LAUNCH_SHAPE, void** arguments),
               cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z},
                                           {block_x, block_y, block_z}, arguments, shared_bytes,
                                           stream))
CUPORT_FORWARD(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void* data),
               cudaLaunchHostFunc(stream, function, data))
CUPORT_FORWARD(cuStreamSynchronize, (CUstream stream), cudaStreamSynchronize(stream))
CUPORT_FORWARD(cuStreamQuery, (CUstream stream), cudaStreamQuery(stream))
CUPORT_FORWARD(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
               cudaStreamWaitEvent(stream, event, flags))
CUPORT_FORWARD(cuEventRecord, (CUevent event, CUstream stream), cudaEventRecord(event, stream))
CUPORT_FORWARD(cuMemAllocAsync, (CUdeviceptr * pointer, size_t size, CUstream stream),
               cudaMallocAsync(reinterpret_cast<void**>(pointer), size, stream))
CUPORT_FORWARD(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream),
               cudaFreeAsync(pointer_of(pointer), stream))
CUPORT_FORWARD(cuMemPrefetchAsync,
               (CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream),
               cudaMemPrefetchAsync(pointer_of(pointer), size, device, stream))
CUPORT_FORWARD(cuStreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode),
               cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode)))
CUPORT_FORWARD(cuStreamEndCapture, (CUstream stream, CUgraph* graph),
               cudaStreamEndCapture(stream, graph))
CUPORT_FORWARD(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus* status),
               cudaStreamIsCapturing(stream, reinterpret_cast<cudaStreamCaptureStatus*>(status)))
CUPORT_FORWARD(cuGraphUpload, (CUgraphExec executable, CUstream stream),
               cudaGraphUpload(executable, stream))
CUPORT_FORWARD(cuGraphLaunch, (CUgraphExec executable, CUstream stream),
               cudaGraphLaunch(executable, stream))
CUPORT_FORWARD(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags),
               cudaEventRecordWithFlags(event, stream, flags))
CUPORT_FORWARD(cuMemAllocFromPoolAsync,
               (CUdeviceptr * pointer, size_t size, CUmemoryPool pool, CUstream stream),
               cudaMallocFromPoolAsync(reinterpret_cast<void**>(pointer), size, pool, stream))
CUPORT_FORWARD(cuStreamGetId, (CUstream stream, unsigned long long* id),
               cudaStreamGetId(stream, id))

// Both forms of a copy or a fill.
#define TRANSFER(name, function, arguments, ...)                                                   \
  CUresult name(__VA_ARGS__) { return function(EXPAND arguments, {nullptr, Call::Synchronous}); }  \
  CUresult name##Async(__VA_ARGS__, CUstream stream) {                                             \
    return function(EXPAND arguments, {stream, Call::Asynchronous});                               \
  }
#define EXPAND(...) __VA_ARGS__
#define FILLS(bits, Element)                                                                       \
  TRANSFER(cuMemsetD##bits, fill, (to, 0, value, count, 1), CUdeviceptr to, Element value,         \
           size_t count)                                                                           \
  TRANSFER(cuMemsetD2D##bits, fill, (to, pitch, value, width, height), CUdeviceptr to,             \
           size_t pitch, Element value, size_t width, size_t height)

TRANSFER(cuMemcpy, copy, (pointer_of(to), pointer_of(from), size, cudaMemcpyDefault),
         CUdeviceptr to, CUdeviceptr from, size_t size)
TRANSFER(cuMemcpyHtoD, copy, (pointer_of(to), from, size, cudaMemcpyHostToDevice), CUdeviceptr to,
         const void* from, size_t size)
TRANSFER(cuMemcpyDtoH, copy, (to, pointer_of(from), size, cudaMemcpyDeviceToHost), void* to,
         CUdeviceptr from, size_t size)
TRANSFER(cuMemcpyDtoD, copy, (pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice),
         CUdeviceptr to, CUdeviceptr from, size_t size)
TRANSFER(cuMemcpyPeer, copy, (pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice),
         CUdeviceptr to, CUcontext, CUdeviceptr from, CUcontext, size_t size)
TRANSFER(cuMemcpy2D, ::copy, (copy), const CUDA_MEMCPY2D* copy)
TRANSFER(cuMemcpy3D, ::copy, (copy), const CUDA_MEMCPY3D* copy)
FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)
