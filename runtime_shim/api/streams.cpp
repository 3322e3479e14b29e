// Streams and events as objects. What happens in a stream's order is in stream_order.cpp.
#include "runtime_shim/api/entry.h"
#include "runtime_shim/streams/events.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return guarded([&] {
    require(stream && flags <= cudaStreamNonBlocking);
    *stream = create_stream(current_device(), flags, priority);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return guarded([&] {
    if (least) *least = 0;
    if (greatest) *greatest = greatest_priority(capabilities_of(current_ordinal()));
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return guarded([&] { deref(priority) = Stream(stream).queue().priority(); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return guarded([&] { destroy_stream(stream); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return guarded([&] { deref(flags) = Stream(stream).queue().flags(); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return guarded([&] { deref(device) = Stream(stream).device().ordinal(); });
}

// Both attributes are hints.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return guarded([&] {
    const Stream found(stream);
    require(value && (attribute == cudaStreamAttributeAccessPolicyWindow ||
                      attribute == cudaStreamAttributePriority));
    if (attribute != cudaStreamAttributePriority) found.queue().window = value->accessPolicyWindow;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  if (attribute == cudaStreamAttributePriority && value)
    return cudaStreamGetPriority(stream, &value->priority);
  return guarded([&] {
    require(attribute == cudaStreamAttributeAccessPolicyWindow);
    deref(value).accessPolicyWindow = Stream(stream).queue().window;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return guarded([&] { Stream(to).queue().window = Stream(from).queue().window; });
}

// The modes forbid calls that are safe here, so the thread's choice is only kept.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  static constinit thread_local cudaStreamCaptureMode chosen = cudaStreamCaptureModeGlobal;
  return guarded([&] {
    require(static_cast<unsigned>(deref(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, chosen);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return guarded([&] {
    require(event && flags < 2 * cudaEventInterprocess);
    if (flags & cudaEventInterprocess)
      throw Error(cudaErrorNotSupported, "cudaEventInterprocess is not supported");
    *event = create_event(current_device(), flags);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return guarded([&] { destroy_event(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return polled([&] { return query(*find_event(event)); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return guarded([&] { synchronize(*find_event(event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return guarded(
      [&] { deref(milliseconds) = elapsed_milliseconds(*find_event(start), *find_event(end)); });
}
