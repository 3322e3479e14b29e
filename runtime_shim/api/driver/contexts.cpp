#include "runtime_shim/api/driver/contexts.h"

#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/base/handles.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <map>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

struct Context {
  int device;
  bool is_primary = false;
  std::map<const void*, std::function<void()>> owned;
};

struct Contexts {
  Handles<CUcontext, Context, cudaErrorDeviceUninitialized> handles;
  std::map<int, CUcontext> primary;
  std::map<CUcontext, Context*> created;
};

Contexts& contexts() { return cuport::support::never_destroyed<Contexts>(); }

// It has no destructor, since those of globals may still make calls.
struct ContextStack {
  std::array<CUcontext, 64> handles{};
  std::size_t depth = 0;
};
constinit thread_local ContextStack stack;

CUcontext primary_context(int device) {
  capabilities_of(device);
  CUcontext& handle = contexts().primary[device];
  if (!handle) handle = contexts().handles.add(std::make_shared<Context>(Context{device, true}));
  return handle;
}

bool is_open(int ordinal) {
  return std::ranges::count(open_devices(), ordinal, &Device::ordinal) != 0;
}

// cudaSetDevice, and the first use of a device by the runtime, make its primary context current.
CUcontext current_context() {
  if (stack.depth != 0) {
    const CUcontext top = stack.handles[stack.depth - 1];
    const auto created = contexts().created.find(top);
    if (created != contexts().created.end() && created->second->device == current_ordinal())
      return top;
    return primary_context(current_ordinal());
  }
  const bool may_be_runtimes = contexts().created.empty() && is_open(current_ordinal());
  return may_be_runtimes ? primary_context(current_ordinal()) : nullptr;
}

void push(CUcontext handle) {
  const int device = contexts().handles.at(handle)->device;
  if (stack.depth == stack.handles.size())
    throw Error(cudaErrorNotSupported, "a thread's stack of contexts holds at most 64");
  select_device(device);
  stack.handles[stack.depth++] = handle;
}

void pop() {
  if (stack.depth != 0 && --stack.depth != 0) push(stack.handles[--stack.depth]);
}

template <class Body> void on_device(int device, const Body& body) {
  const int before = current_ordinal();
  select_device(device);
  body();
  if (is_open(before)) select_device(before);
}

} // namespace

void cuport::api::release_with_context(const void* object, std::function<void()> release) {
  const auto found = contexts().created.find(current_context());
  if (found != contexts().created.end()) found->second->owned[object] = std::move(release);
}

void cuport::api::forget_in_contexts(const void* object) {
  for (const auto& [handle, context] : contexts().created) context->owned.erase(object);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver_call([&] { deref(context) = primary_context(device); });
}

// The runtime API may still be using it.
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return driver_call([&] { capabilities_of(device); });
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return driver_call([&] { on_device(device, cudaDeviceReset); });
}

CUPORT_FORWARD(cuDevicePrimaryCtxSetFlags, (CUdevice device, unsigned flags),
               cudaInitDevice(device, flags, 1))

CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
  return driver_call([&] {
    require(context != nullptr);
    succeed(cudaInitDevice(device, flags, 1));
    const auto made = std::make_shared<Context>(Context{device});
    *context = contexts().handles.add(made);
    contexts().created[*context] = made.get();
    push(*context);
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return driver_call([&] {
    require(contexts().created.erase(context) != 0, cudaErrorDeviceUninitialized);
    const std::shared_ptr<Context> ended = contexts().handles.remove(context);
    on_device(ended->device, [&] {
      // A failure ends with its context.
      if (cudaDeviceSynchronize() != cudaSuccess) cudaDeviceReset();
      for (const auto& [object, release] : ended->owned) release();
    });
    if (stack.depth != 0 && stack.handles[stack.depth - 1] == context) pop();
  });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return driver_call([&] { push(context); });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  return driver_call([&] {
    const CUcontext current = current_context();
    require(current != nullptr, cudaErrorDeviceUninitialized);
    if (context) *context = current;
    pop();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver_call([&] {
    if (!context) return pop();
    contexts().handles.at(context);
    stack.depth -= stack.depth != 0;
    push(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver_call([&] { deref(context) = current_context(); });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return driver_call([&] {
    contexts().handles.at(context ? context : current_context());
    deref(version) = 3020; // That in which sizes became 64 bits wide.
  });
}

CUPORT_FORWARD(cuCtxGetDevice, (CUdevice * device), cudaGetDevice(device))
CUPORT_FORWARD(cuCtxSynchronize, (), cudaDeviceSynchronize())
CUPORT_FORWARD(cuCtxSetLimit, (CUlimit limit, size_t value),
               cudaDeviceSetLimit(static_cast<cudaLimit>(limit), value))
CUPORT_FORWARD(cuCtxGetLimit, (size_t* value, CUlimit limit),
               cudaDeviceGetLimit(value, static_cast<cudaLimit>(limit)))
CUPORT_FORWARD(cuCtxSetCacheConfig, (CUfunc_cache preference),
               cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(preference)))
CUPORT_FORWARD(cuCtxGetCacheConfig, (CUfunc_cache * preference),
               cudaDeviceGetCacheConfig(reinterpret_cast<cudaFuncCache*>(preference)))
CUPORT_FORWARD(cuCtxGetFlags, (unsigned* flags), cudaGetDeviceFlags(flags))
CUPORT_FORWARD(cuCtxGetStreamPriorityRange, (int* least, int* greatest),
               cudaDeviceGetStreamPriorityRange(least, greatest))
CUPORT_FORWARD(cuCtxResetPersistingL2Cache, (), cudaCtxResetPersistingL2Cache())
