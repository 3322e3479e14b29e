// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/free.h"
#include "runtime_shim/commands/host_call.h"
#include "runtime_shim/commands/prefetch.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/events.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return guarded([&] { synchronize(Stream(named(stream)).queue()); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return polled([&] { return query(Stream(named(stream)).queue()); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return guarded([&] {
    require(flags == cudaEventWaitDefault);
    Stream(named(stream)).run(WaitForEvent(find_event(event)));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return guarded([&] {
    require(callback && flags == 0);
    Stream(named(stream)).run(HostCall([=](cudaError_t status) {
      callback(stream, status, data);
    }));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return guarded([&] {
    require(function != nullptr);
    Stream(named(stream)).run(HostCall([=](cudaError_t status) {
      if (status == cudaSuccess) function(data);
    }));
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return guarded([&] {
    require(flags == cudaEventRecordDefault);
    Stream(named(stream)).run(RecordEvent(find_event(event)));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return guarded([&] {
    deref(pointer) = nullptr;
    Device& device = Stream(named(stream)).device();
    if (size != 0) *pointer = allocate_making_room(device, size)->start;
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return guarded([&] {
    const Stream found(named(stream));
    if (pointer) found.run(Free(pointer));
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return guarded([&] {
    const Stream found(named(stream));
    require_managed(pointer, size);
    found.run(Prefetch(pointer, size, device == cudaCpuDeviceId ? nullptr : &device_at(device)));
  });
}

// A hint, which nothing here needs.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  return guarded([&] {
    const Stream checked(named(stream));
    require_managed(pointer, size);
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            flags == cudaMemAttachSingle);
  });
}
