// Builds OpenCL C for a device, through the cache on disk.
#pragma once

#include "runtime_shim/device/binary_cache.h"
#include "runtime_shim/device/device.h"

#include <string>
#include <string_view>
#include <vector>

namespace cuport::runtime {

struct BuiltProgram {
  ClProgram program;
  RegisterUse registers; // Of its hungriest kernel.
  bool from_cache = false;
};

// Pointer parameters of a kernel that are to take their arguments as numbers. Only NVIDIA's driver
// allows it.
struct NumberParameters {
  std::string entry;
  std::vector<std::uint32_t> positions;
};

// All that a build depends on.
std::string cache_key(const Capabilities& device, std::string_view source,
                      const std::string& options);

// What NVIDIA's compiler says of registers.
RegisterUse registers_in(const std::string& log);

// The second build that sm_90a.h describes, which build_program makes itself. Throws
// cudaErrorNoKernelImageForDevice.
ClProgram rebuilt_for_sm_90a(cl_context context, cl_device_id device, cl_program built);

// Adds -w and the vendor's macro to the options. Gives the lock up, so hold a ResourceLock.
// Throws cudaErrorNoKernelImageForDevice with the build log.
BuiltProgram build_program(const Device& device, std::string_view source,
                           const std::string& options, const NumberParameters& numbers = {});

// Where compiles_without_context(), this does what it can of such a build, and keeps the result for
// build_program. Gives the lock up.
void compile_early(const Capabilities& device, std::string_view source, const std::string& options,
                   const NumberParameters& numbers = {});

} // namespace cuport::runtime
