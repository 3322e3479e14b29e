#include "runtime_shim/api/entry.h"
#include "runtime_shim/device/device_limits.h"
#include "runtime_shim/kernels/device_services.h"
#include "runtime_shim/kernels/properties.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/pool.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/streams/events.h"
#include "runtime_shim/streams/executable_graph.h"
#include "runtime_shim/streams/stream.h"

#include <cuda_profiler_api.h>

#include <cstdio>
#include <cstring>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

Limits& limits() { return current_device().state<Limits>(); }

std::size_t& limit_value(cudaLimit limit) {
  require(static_cast<unsigned>(limit) < limits().values.size(), cudaErrorUnsupportedLimit);
  return limits().values[limit];
}

// The flags choose how the host waits, which is the driver's business here.
void set_flags(Device& device, unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0);
  device.state<Limits>().flags = flags | cudaDeviceMapHost;
}

int likeness(const cudaDeviceProp& device, const cudaDeviceProp& wanted) {
  return (std::strncmp(device.name, wanted.name, sizeof device.name) == 0) +
         (device.totalGlobalMem >= wanted.totalGlobalMem) +
         (device.multiProcessorCount >= wanted.multiProcessorCount) +
         (device.maxThreadsPerBlock >= wanted.maxThreadsPerBlock) +
         (device.sharedMemPerBlock >= wanted.sharedMemPerBlock);
}

void reset(Device& device) {
  try {
    synchronize(device);
  } catch (const Error& error) {
    // Clearing a failure is what a reset is for.
    if (error.code() == cudaErrorNotPermitted) throw;
  }
  ResourceLock::wait_for_all();
  invalidate_captures(device);
  invalidate_executables(device);
  invalidate_graphs(device);
  for (const QueuePointer& queue : queues_of(device)) queue->release_ended();
  invalidate_pools(device);
  invalidate_streams(device);
  invalidate_events(device);
  device.clear();
  forget_allocations(device);
  release_freed_svm(device);
  reset_managed_variables(device);
}

} // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return guarded([&] { deref(version) = CUDART_VERSION; });
}

// Programs ask for this one before they use the conditional nodes of CUDA 12.8.
cudaError_t cudaDriverGetVersion(int* version) {
  return guarded([&] { deref(version) = 12080; });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return guarded([&] {
    deref(count) = 0;
    *count = device_count();
  });
}

cudaError_t cudaGetDevice(int* device) {
  return guarded([&] {
    capabilities_of(current_ordinal());
    deref(device) = current_ordinal();
  });
}

cudaError_t cudaSetDevice(int device) {
  return guarded([&] { select_device(device); });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return guarded([&] {
    require(flags <= 1);
    Device& opened = device_at(device);
    if (flags) set_flags(opened, device_flags);
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return guarded([&] {
    int best = -1;
    for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
      const int score = likeness(properties_of(capabilities_of(ordinal)), deref(wanted));
      if (score <= best) continue;
      best = score;
      deref(device) = ordinal;
    }
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return guarded([&] {
    deref(properties) = properties_of(capabilities_of(device));
    add_memory_system(capabilities_of(device), *properties);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return guarded([&] { deref(value) = attribute_of(capabilities_of(device), attribute); });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return guarded([&] {
    const Capabilities& found = capabilities_of(device);
    require(text && length > 0);
    std::snprintf(text, length, "%04X:%02X:%02X.0", found.pci_domain, found.pci_bus,
                  found.pci_device);
  });
}

// The domain and the function may be left out.
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return guarded([&] {
    std::array<unsigned, 3> wanted{};
    auto& [domain, bus, slot] = wanted;
    const bool has_domain = std::ranges::count(std::string_view(&deref(text)), ':') == 2;
    require(has_domain ? std::sscanf(text, "%x:%x:%x", &domain, &bus, &slot) == 3
                       : std::sscanf(text, "%x:%x", &bus, &slot) == 2);
    for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
      const Capabilities& found = capabilities_of(ordinal);
      if (wanted != std::array{found.pci_domain, found.pci_bus, found.pci_device}) continue;
      deref(device) = ordinal;
      return;
    }
    throw Error(cudaErrorInvalidDevice);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return guarded([&] { set_flags(current_device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return guarded([&] { deref(flags) = limits().flags; });
}

cudaError_t cudaDeviceSynchronize() {
  return guarded([] {
    require_uncaptured(current_device());
    synchronize(current_device());
  });
}

cudaError_t cudaDeviceReset() {
  return guarded([] {
    capabilities_of(current_ordinal());
    for (Device* device : open_devices())
      if (device->ordinal() == current_ordinal()) reset(*device);
    take_used_device(); // Most programs end here, and need no kernels.
    last_error() = cudaSuccess;
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return guarded([&] {
    const bool is_fixed = limit == cudaLimitMallocHeapSize && has_heap(current_device());
    require(!is_fixed || value == limit_value(limit));
    if (limit == cudaLimitPersistingL2CacheSize && value != 0 && observer)
      observer->label_run("hints for L2");
    limit_value(limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return guarded([&] { deref(value) = limit_value(limit); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return guarded([&] {
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
    limits().cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return guarded([&] { deref(preference) = limits().cache_preference; });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return guarded([&] { require(static_cast<unsigned>(banks) <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return guarded([&] { deref(banks) = cudaSharedMemBankSizeFourByte; });
}

// No line of the cache ever persists here.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return guarded([] { current_device(); });
}

// Each device has a context of its own, so none can reach another's memory.

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return guarded([&] {
    capabilities_of(device);
    capabilities_of(peer);
    deref(can_access) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return guarded([&] {
    capabilities_of(peer);
    require(flags == 0);
    throw Error(peer == current_ordinal() ? cudaErrorInvalidDevice
                                          : cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return guarded([&] {
    capabilities_of(peer);
    throw Error(cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return guarded([&] {
    require(attribute >= cudaDevP2PAttrPerformanceRank &&
            attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
    require(&capabilities_of(device) != &capabilities_of(peer), cudaErrorInvalidDevice);
    deref(value) = 0;
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
  return cudaDeviceSetCacheConfig(preference);
}

cudaError_t cudaThreadGetCacheConfig(cudaFuncCache* preference) {
  return cudaDeviceGetCacheConfig(preference);
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
