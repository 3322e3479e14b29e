// Builds OpenCL C for a device, through the cache on disk. Needs no lock.
#pragma once

#include "runtime_shim/core/device.h"

#include <string>
#include <string_view>

namespace cuport::runtime {

struct BuiltProgram {
  ClProgram program;
  unsigned registers = 0; // For each thread of its last kernel, or 0 if the driver does not say.
  bool from_cache = false;
};

// Adds -w and the vendor's macro to the options.
// Throws cudaErrorNoKernelImageForDevice with the build log.
BuiltProgram build_program(const Device& device, std::string_view source,
                           const std::string& options);

} // namespace cuport::runtime
