// What every C entry point does: take the lock, let no exception out, and keep the last error.
#pragma once

#include "runtime_shim/base/error.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/commands/first_use.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/queue/open_devices.h"

#include <cuda_runtime_api.h>

namespace cuport::api {

// The calling thread's error, as cudaGetLastError returns it.
cudaError_t& last_error();

// In a catch block: records the exception as the last error, prints its message, returns its code.
cudaError_t record_exception() noexcept;

// For a body that may run when the driver is gone.
template <class Body> cudaError_t locked(const Body& body) noexcept {
  try {
    const runtime::Lock lock;
    body();
    return cudaSuccess;
  } catch (...) {
    return record_exception();
  }
}

template <class Body> cudaError_t guarded(const Body& body) noexcept {
  return locked([&] {
    runtime::require_driver();
    body();
    if (runtime::Device* device = runtime::take_used_device()) runtime::prepare_for_use(*device);
  });
}

// For a body that says whether work has ended. Programs ask in a loop, so "no" throws nothing.
template <class Body> cudaError_t polled(const Body& body) noexcept {
  bool has_ended = true;
  const cudaError_t error = guarded([&] { has_ended = body(); });
  return has_ended ? error : cudaErrorNotReady;
}

// Few programs check their launches. So one that CUDA would have run, and we cannot, also makes the
// process fail at exit.
template <class Body> void noting_refusal(const Body& body) {
  try {
    body();
  } catch (const runtime::Error& error) {
    runtime::tell_of_refused_launch(error.code());
    if (*error.what() || error.code() == cudaErrorNoDevice) runtime::fail_at_exit();
    throw;
  }
}

// What a pointer parameter refers to. A null one is an invalid value.
template <class T> T& deref(T* pointer) {
  runtime::require(pointer != nullptr);
  return *pointer;
}

// Spells out what a null stream means. Files that call this are compiled once for each meaning,
// and define only functions that are declared with CUPORT_IN_STREAM.
[[maybe_unused]] static cudaStream_t named(cudaStream_t stream) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return stream ? stream : cudaStreamPerThread;
#else
  return stream ? stream : cudaStreamLegacy;
#endif
}

} // namespace cuport::api
