#include "runtime_shim/api/entry.h"
#include "runtime_shim/kernels/properties.h"

#include <bit>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

// Programs often stop at the first error, without ever reaching the launch.
template <class Body> cudaError_t with_kernel(const void* stub, const Body& body) {
  const cudaError_t error = guarded([&] { body(load_kernel(current_device(), stub)); });
  if (error == cudaErrorNoKernelImageForDevice) fail_at_exit();
  return error;
}

} // namespace

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* stub) {
  return with_kernel(stub,
                     [&](LoadedKernel& kernel) { deref(attributes) = attributes_of(kernel); });
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  return with_kernel(stub, [&](LoadedKernel& kernel) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      kernel.carveout = value;
      return;
    }
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
    require(kernel.kernel().static_shared_bytes + value <=
            kernel.device().capabilities().static_local_bytes);
    kernel.max_dynamic_shared = value;
    preload_for_shared_limit(kernel);
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* stub) {
  return guarded([&] { deref(name) = find_kernel(stub).kernel->symbol.c_str(); });
}

// Hints, which OpenCL has no way to pass on.

cudaError_t cudaFuncSetCacheConfig(const void* stub, cudaFuncCache preference) {
  return guarded([&] {
    find_kernel(stub);
    require(static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* stub, cudaSharedMemConfig banks) {
  return guarded([&] {
    find_kernel(stub);
    require(static_cast<unsigned>(banks) <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* stub,
                                                                   int block_size,
                                                                   size_t shared_bytes,
                                                                   unsigned flags) {
  return with_kernel(stub, [&](LoadedKernel& kernel) {
    require(flags <= cudaOccupancyDisableCachingOverride);
    deref(blocks) = resident_blocks(kernel, block_size, shared_bytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub,
                                                          int block_size, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, stub, block_size,
                                                                shared_bytes, cudaOccupancyDefault);
}

// The most with which so many blocks stay resident.
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* stub, int blocks,
                                                      int block_size) {
  return with_kernel(stub, [&](LoadedKernel& kernel) {
    const auto fits = [&](std::size_t size) {
      return resident_blocks(kernel, block_size, size) >= blocks;
    };
    require(blocks > 0 && fits(0));
    std::size_t most = 0;
    for (std::size_t step = std::bit_floor(kernel.max_dynamic_shared); step != 0; step /= 2)
      if (fits(most + step)) most += step;
    deref(bytes) = most;
  });
}
