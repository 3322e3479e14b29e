// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/allocation.h"
#include "runtime_shim/commands/host_call.h"
#include "runtime_shim/commands/prefetch.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/events.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

Queue& uncaptured(const Stream& stream) {
  require_uncaptured(stream.queue());
  return stream.queue();
}

void* allocate_in(const Stream& stream, Pool& pool, std::size_t size) {
  if (size == 0) return nullptr;
  if (!captured_stream(stream.queue()))
    return pool.allocate(size, stream.queue(), allocate_making_room)->start;
  const Allocate command(pool.device(), size);
  stream.run(command);
  return command.memory().allocation().start;
}

} // namespace

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return guarded([&] { synchronize(uncaptured(Stream(named(stream)))); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return polled([&] { return query(uncaptured(Stream(named(stream)))); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return guarded([&] {
    require(flags <= cudaEventWaitExternal);
    const Stream found(named(stream));
    const std::shared_ptr<Event> awaited = find_event(event);
    if (flags == cudaEventWaitExternal || !capture_wait(found.queue(), *awaited))
      found.run(WaitForEvent(awaited));
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return guarded([&] { deref(id) = Stream(named(stream)).queue().number(); });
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
  return guarded([&] { Stream(named(stream)).run(HostCall(cudaHostNodeParams{function, data})); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return guarded([&] {
    require(flags <= cudaEventRecordExternal);
    const Stream found(named(stream));
    const CapturedStream* const captured = captured_stream(found.queue());
    if (captured && flags != cudaEventRecordExternal) return captured->record(*find_event(event));
    found.run(RecordEvent(find_event(event)));
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return guarded([&] {
    deref(pointer) = nullptr;
    const Stream found(named(stream));
    *pointer = allocate_in(found, *find_pool(pools_of(found.device()).current), size);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return guarded([&] {
    deref(pointer) = nullptr;
    *pointer = allocate_in(Stream(named(stream)), *find_pool(pool), size);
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
