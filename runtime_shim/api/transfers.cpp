// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/array_copy.h"
#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

cudaError_t copy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                    size_t height, cudaMemcpyKind kind, cudaStream_t stream, Call call) {
  return guarded([&] {
    require(height <= 1 || (width <= to_pitch && width <= from_pitch), cudaErrorInvalidPitchValue);
    Stream(named(stream))
        .run(Copy({to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, call));
  });
}

cudaError_t copy_1d(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                    cudaStream_t stream, Call call) {
  return copy_2d(to, size, from, size, size, 1, kind, stream, call);
}

cudaError_t copy_3d(const cudaMemcpy3DParms* parameters, cudaStream_t stream, Call call) {
  return guarded([&] {
    const cudaMemcpy3DParms& p = deref(parameters);
    if (p.srcArray || p.dstArray)
      return Stream(named(stream)).run(cuport::texture::ArrayCopy::of_3d(p, call));
    if (!p.extent.width || !p.extent.height || !p.extent.depth) return;
    Stream(named(stream))
        .run(Copy(box_at(p.dstPtr, p.dstPos, p.extent), box_at(p.srcPtr, p.srcPos, p.extent),
                  p.extent, p.kind, call));
  });
}

cudaError_t prepare_peers(int to_device, int from_device, Call call) {
  return guarded([&] {
    for (const int ordinal : {to_device, from_device}) {
      Device& device = device_at(ordinal);
      if (call == Call::Synchronous) synchronize(device);
    }
  });
}

cudaError_t copy_peer(void* to, int to_device, const void* from, int from_device, size_t size,
                      cudaStream_t stream, Call call) {
  const cudaError_t error = prepare_peers(to_device, from_device, call);
  return error ? error : copy_1d(to, from, size, cudaMemcpyDeviceToDevice, stream, call);
}

cudaError_t copy_3d_peer(const cudaMemcpy3DPeerParms* p, cudaStream_t stream, Call call) {
  if (!p) return copy_3d(nullptr, stream, call);
  const cudaMemcpy3DParms plain{p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                p->dstPos,   p->dstPtr, p->extent, cudaMemcpyDeviceToDevice};
  const cudaError_t error = prepare_peers(p->dstDevice, p->srcDevice, call);
  return error ? error : copy_3d(&plain, stream, call);
}

cudaError_t to_symbol(const void* symbol, const void* from, size_t size, size_t offset,
                      cudaMemcpyKind kind, cudaStream_t stream, Call call) {
  return guarded([&] {
    Stream(named(stream))
        .run(Copy({in_symbol(symbol, offset, size, kind, cudaMemcpyHostToDevice)}, {from},
                  {size, 1, 1}, kind, call));
  });
}

cudaError_t from_symbol(void* to, const void* symbol, size_t size, size_t offset,
                        cudaMemcpyKind kind, cudaStream_t stream, Call call) {
  return guarded([&] {
    Stream(named(stream))
        .run(Copy({to}, {in_symbol(symbol, offset, size, kind, cudaMemcpyDeviceToHost)},
                  {size, 1, 1}, kind, call));
  });
}

cudaError_t fill_3d(const cudaPitchedPtr& to, int value, const cudaExtent& extent,
                    cudaStream_t stream, Call call) {
  return guarded([&] {
    require(extent.width <= to.pitch || (extent.height <= 1 && extent.depth <= 1));
    Stream(named(stream)).run(Fill({to.ptr, to.pitch, to.pitch * to.ysize}, value, extent, call));
  });
}

constexpr Call kSync = Call::Synchronous, kAsync = Call::Asynchronous;

} // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_1d(to, from, size, kind, nullptr, kSync);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(to, from, size, kind, stream, kAsync);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, nullptr, kSync);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d(to, to_pitch, from, from_pitch, width, height, kind, stream, kAsync);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(copy, nullptr, kSync); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_3d(copy, stream, kAsync);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size) {
  return copy_peer(to, to_device, from, from_device, size, nullptr, kSync);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size, cudaStream_t stream) {
  return copy_peer(to, to_device, from, from_device, size, stream, kAsync);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return copy_3d_peer(copy, nullptr, kSync);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return copy_3d_peer(copy, stream, kAsync);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return to_symbol(symbol, from, size, offset, kind, nullptr, kSync);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return to_symbol(symbol, from, size, offset, kind, stream, kAsync);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return from_symbol(to, symbol, size, offset, kind, nullptr, kSync);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return from_symbol(to, symbol, size, offset, kind, stream, kAsync);
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return fill_3d({to, size, size, 1}, value, {size, 1, 1}, nullptr, kSync);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return fill_3d({to, size, size, 1}, value, {size, 1, 1}, stream, kAsync);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill_3d({to, pitch, width, height}, value, {width, height, 1}, nullptr, kSync);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill_3d({to, pitch, width, height}, value, {width, height, 1}, stream, kAsync);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_3d(to, value, extent, nullptr, kSync);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_3d(to, value, extent, stream, kAsync);
}
