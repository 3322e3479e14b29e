#include "runtime_shim/api/entry.h"
#include "runtime_shim/memory/pool.h"

#include <span>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

bool is_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

std::uint64_t& bytes_of(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
  case cudaMemPoolAttrReleaseThreshold: return pool.threshold;
  case cudaMemPoolAttrReservedMemCurrent: return pool.reserved.current;
  case cudaMemPoolAttrReservedMemHigh: return pool.reserved.highest;
  case cudaMemPoolAttrUsedMemCurrent: return pool.used.current;
  case cudaMemPoolAttrUsedMemHigh: return pool.used.highest;
  default: throw Error(cudaErrorInvalidValue);
  }
}

// Only its own device reaches a pool.
cudaMemAccessFlags access_from(const cudaMemLocation& location, const Pool& pool) {
  require(location.type == cudaMemLocationTypeDevice);
  capabilities_of(location.id);
  return location.id == pool.device().ordinal() ? cudaMemAccessFlagsProtReadWrite
                                                : cudaMemAccessFlagsProtNone;
}

} // namespace

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return guarded([&] {
    require(pool && deref(properties).allocType == cudaMemAllocationTypePinned);
    if (properties->handleTypes != cudaMemHandleTypeNone ||
        properties->location.type != cudaMemLocationTypeDevice)
      throw Error(cudaErrorNotSupported, "a memory pool must lie on a device, and cannot be shared "
                                         "with other processes");
    *pool = create_pool(device_at(properties->location.id), properties->maxSize);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return guarded([&] { destroy_pool(pool); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep) {
  return guarded([&] { find_pool(pool)->trim_to(bytes_to_keep); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return guarded([&] {
    const PoolPointer found = find_pool(pool);
    if (is_policy(attribute)) {
      found->reuse_policies[attribute - 1] = deref(static_cast<int*>(value)) != 0;
      return;
    }
    const std::uint64_t bytes = deref(static_cast<std::uint64_t*>(value));
    const bool is_highest =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    require(attribute == cudaMemPoolAttrReleaseThreshold || (is_highest && bytes == 0));
    bytes_of(*found, attribute) = bytes;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return guarded([&] {
    const PoolPointer found = find_pool(pool);
    if (is_policy(attribute))
      deref(static_cast<int*>(value)) = found->reuse_policies[attribute - 1];
    else
      deref(static_cast<std::uint64_t*>(value)) = bytes_of(*found, attribute);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  return guarded([&] {
    require(accesses || count == 0);
    for (const cudaMemAccessDesc& access : std::span(accesses, count))
      require(access.flags == access_from(access.location, *find_pool(pool)),
              cudaErrorInvalidDevice);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return guarded([&] { deref(flags) = access_from(deref(location), *find_pool(pool)); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return guarded([&] { deref(pool) = pools_of(device_at(device)).initial; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return guarded([&] { deref(pool) = pools_of(device_at(device)).current; });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return guarded([&] {
    Device& found = device_at(device);
    require(&find_pool(pool)->device() == &found);
    pools_of(found).current = pool;
  });
}
