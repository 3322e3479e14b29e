// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/prefetch.h"
#include "runtime_shim/memory/synchronize.h"

using namespace cuport::api;
using namespace cuport::runtime;

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return guarded([&] { synchronize(*find_stream(named(stream))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return polled([&] { return query(*find_stream(named(stream))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return guarded([&] {
    require(flags == cudaEventWaitDefault);
    make_wait(*find_stream(named(stream)), *find_event(event));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return guarded([&] {
    require(callback && flags == 0);
    call_in_order(*find_stream(named(stream)),
                  [=](cudaError_t status) { callback(stream, status, data); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return guarded([&] {
    require(function != nullptr);
    call_in_order(*find_stream(named(stream)), [=](cudaError_t status) {
      if (status == cudaSuccess) function(data);
    });
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return guarded([&] {
    require(flags == cudaEventRecordDefault);
    record(*find_event(event), *find_stream(named(stream)));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return guarded([&] {
    deref(pointer) = nullptr;
    Device& device = find_stream(named(stream))->device();
    if (size != 0) *pointer = allocate_making_room(device, size)->start;
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return guarded([&] {
    const StreamPointer found = find_stream(named(stream));
    if (pointer) free_in_order(freeable_at(pointer), *found);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return guarded([&] {
    const StreamPointer found = find_stream(named(stream));
    require_managed(pointer, size);
    prefetch(pointer, size, device == cudaCpuDeviceId ? nullptr : &device_at(device), *found);
  });
}

// A hint, which nothing here needs.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  return guarded([&] {
    find_stream(named(stream));
    require_managed(pointer, size);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            flags == cudaMemAttachSingle);
  });
}
