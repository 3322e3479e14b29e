#include "runtime_shim/api/entry.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/free_memory.h"
#include "runtime_shim/memory/synchronize.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

constexpr std::size_t kPitchAlignment = 512;

template <class Allocate> cudaError_t allocate(void** pointer, std::size_t size, Allocate how) {
  return guarded([&] {
    deref(pointer) = nullptr;
    Device& device = current_device();
    if (size != 0) *pointer = how(device)->start;
  });
}

Place host_place(const void* pointer) {
  Place place = find_place(pointer);
  require(place && (place.allocation->kind == MemoryKind::Pinned ||
                    place.allocation->kind == MemoryKind::Registered));
  return place;
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t size) {
  return allocate(pointer, size,
                  [&](Device& device) { return allocate_making_room(device, size); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  std::size_t bytes = 0;
  const cudaError_t error = guarded([&] {
    const std::size_t pitch =
        (extent.width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
    deref(pointer) = {nullptr, pitch, extent.width, extent.height};
    require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &bytes) &&
                !__builtin_mul_overflow(bytes, extent.depth, &bytes),
            cudaErrorMemoryAllocation);
  });
  return error ? error : cudaMalloc(&pointer->ptr, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (const cudaError_t error = guarded([&] { require(pointer && pitch); })) return error;
  cudaPitchedPtr made{};
  const cudaError_t error = cudaMalloc3D(&made, {width, height, 1});
  *pointer = made.ptr;
  *pitch = made.pitch;
  return error;
}

cudaError_t cudaMallocManaged(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, size, [&](Device& device) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    return allocate_managed(device, size);
  });
}

cudaError_t cudaFree(void* pointer) {
  return guarded([&] {
    current_device(); // cudaFree(0) is how programs open the device ahead of time.
    if (pointer) free_allocation(freeable_at(pointer));
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
  return allocate(pointer, size, [&](Device& device) {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    return allocate_pinned(device, size, flags);
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return guarded([&] {
    if (!pointer) return;
    AllocationPointer allocation = host_place(pointer).allocation;
    require(allocation->kind == MemoryKind::Pinned && allocation->start == pointer);
    free_allocation(std::move(allocation));
  });
}

cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
  return guarded([&] {
    require(pointer && size != 0 && flags < 2 * cudaHostRegisterReadOnly);
    if (flags & cudaHostRegisterIoMemory)
      throw Error(cudaErrorNotSupported, "cudaHostRegisterIoMemory is not supported");
    register_host(current_device(), pointer, size, flags);
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return guarded([&] {
    require(pointer != nullptr);
    AllocationPointer allocation = find_place(pointer).allocation;
    require(allocation && allocation->kind == MemoryKind::Registered &&
                allocation->start == pointer,
            cudaErrorHostMemoryNotRegistered);
    free_allocation(std::move(allocation));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return guarded([&] {
    require(flags == 0);
    const Place place = host_place(host_pointer);
    deref(device_pointer) = device_address(place.allocation) + place.offset;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host_pointer) {
  return guarded(
      [&] { deref(flags) = host_place(host_pointer).allocation->flags | cudaHostAllocMapped; });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return guarded([&] {
    Device& device = current_device();
    release_kept_storage(device);
    if (free_bytes) *free_bytes = free_bytes_of(device);
    if (total_bytes) *total_bytes = device.capabilities().global_bytes;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return guarded([&] {
    cudaPointerAttributes& found = deref(attributes);
    found = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, const_cast<void*>(pointer)};
    const auto [allocation, offset] = find_place(pointer);
    if (!allocation) return;
    const bool is_device = allocation->kind == MemoryKind::Device;
    found.isManaged = allocation->kind == MemoryKind::Managed;
    found.memoryType = is_device || found.isManaged ? cudaMemoryTypeDevice : cudaMemoryTypeHost;
    found.type = found.isManaged ? cudaMemoryTypeManaged : found.memoryType;
    found.device = allocation->device.ordinal();
    found.devicePointer = device_address(allocation) + offset;
    found.hostPointer = is_device ? nullptr : allocation->start + offset;
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return guarded([&] {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    require_managed(pointer, size);
    const bool names_device =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    if (names_device && device != cudaCpuDeviceId) capabilities_of(device);
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return guarded([&] { deref(pointer) = storage_of_symbol(symbol)->start; });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return guarded([&] { deref(size) = storage_of_symbol(symbol)->size; });
}
