// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/call_configuration.h"
#include "runtime_shim/api/entry.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/commands/repeated_launch.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

cudaError_t launch(const void* stub, const LaunchShape& shape, void** arguments,
                   cudaStream_t handle, std::span<const cudaLaunchAttribute> attributes = {}) {
  return guarded([&] {
    noting_refusal([&] {
      Device& device = current_device();
      const Stream stream(named(handle));
      require(&stream.device() == &device, cudaErrorInvalidResourceHandle);
      LoadedKernel& kernel = launchable(device, stub, shape);
      if (attributes.empty() && !captured_stream(stream.queue()) &&
          repeat_launch(kernel, shape, arguments, stream.queue()))
        return;
      const Launch command(stub, kernel, shape, arguments);
      for (const cudaLaunchAttribute& attribute : attributes) command.check_attribute(attribute);
      stream.run(command);
    });
    if (settings().launches_block) synchronize(Stream(named(handle)).queue());
  });
}

} // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  // The kernel's stub may come from a file in which a null stream means the other thing.
  return push_configuration({grid, block, shared_bytes, named(stream)});
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch(kernel, shape_of(grid, block, shared_bytes), arguments, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  const cudaLaunchAttribute cooperative{cudaLaunchAttributeCooperative, {.cooperative = 1}};
  return launch(kernel, shape_of(grid, block, shared_bytes), arguments, stream, {&cooperative, 1});
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                void** arguments) {
  if (const cudaError_t error =
          guarded([&] { require(deref(configuration).attrs || configuration->numAttrs == 0); }))
    return error;
  const auto& [grid, block, shared_bytes, stream, attributes, count] = *configuration;
  return launch(kernel, shape_of(grid, block, shared_bytes), arguments, stream,
                {attributes, count});
}
