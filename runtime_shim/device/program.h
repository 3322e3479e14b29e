// Builds OpenCL C for a device, through the cache on disk.
#pragma once

#include "runtime_shim/device/binary_cache.h"
#include "runtime_shim/device/device.h"

#include <string>
#include <string_view>

namespace cuport::runtime {

struct BuiltProgram {
  ClProgram program;
  RegisterUse registers; // Of its hungriest kernel.
  bool from_cache = false;
};

// All that a build depends on.
std::string cache_key(const Capabilities& device, std::string_view source,
                      const std::string& options);

// What NVIDIA's compiler says of registers.
RegisterUse registers_in(const std::string& log);

// Adds -w and the vendor's macro to the options. Gives the lock up, so hold a ResourceLock.
// Throws cudaErrorNoKernelImageForDevice with the build log.
BuiltProgram build_program(const Device& device, std::string_view source,
                           const std::string& options);

} // namespace cuport::runtime
