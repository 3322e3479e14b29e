// Compiled once for each meaning of the null stream.
#include "runtime_shim/api/call_configuration.h"
#include "runtime_shim/api/entry.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/commands/reference.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/streams/stream.h"

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

[[noreturn]] void refuse_cooperative_launch() {
  fail_at_exit();
  throw Error(cudaErrorNotSupported, "cooperative launches are not supported: OpenCL does not "
                                     "promise that all blocks run at the same time");
}

// A launch that CUDA would have run and we cannot also makes the process fail at exit.
void launch(const void* stub, const LaunchShape& shape, void** arguments, cudaStream_t handle) {
  try {
    Device& device = current_device();
    const Stream stream(handle);
    require(&stream.device() == &device, cudaErrorInvalidResourceHandle);
    LoadedKernel& kernel = load_kernel(device, stub);
    check_shape(kernel, shape);
    if (device.capabilities().quirks.runs_cuda)
      return launch_on_reference(kernel, shape, arguments, stream.queue());
    stream.run(Launch(kernel, shape, arguments));
  } catch (const Error& error) {
    tell_of_refused_launch(error.code());
    // Few programs check their launches.
    if (*error.what() || error.code() == cudaErrorNoDevice) fail_at_exit();
    throw;
  }
}

} // namespace

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  // The kernel's stub may come from a file in which a null stream means the other thing.
  return push_configuration({grid, block, shared_bytes, named(stream)});
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return guarded([&] {
    launch(kernel, {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes}, arguments,
           named(stream));
    if (settings().launches_block) synchronize(Stream(named(stream)).queue());
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* /*kernel*/, dim3 /*grid*/, dim3 /*block*/,
                                        void** /*arguments*/, size_t /*shared_bytes*/,
                                        cudaStream_t /*stream*/) {
  return guarded([] { refuse_cooperative_launch(); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                void** arguments) {
  const cudaError_t error = guarded([&] {
    for (unsigned index = 0; index < deref(configuration).numAttrs; ++index) {
      const cudaLaunchAttribute& attribute = (&deref(configuration->attrs))[index];
      if (attribute.id == cudaLaunchAttributeCooperative) {
        if (attribute.val.cooperative) refuse_cooperative_launch();
      } else {
        require(attribute.id == cudaLaunchAttributeIgnore ||
                attribute.id == cudaLaunchAttributeAccessPolicyWindow ||
                attribute.id == cudaLaunchAttributeProgrammaticStreamSerialization ||
                attribute.id == cudaLaunchAttributePriority);
      }
    }
  });
  if (error) return error;
  return cudaLaunchKernel(kernel, configuration->gridDim, configuration->blockDim, arguments,
                          configuration->dynamicSmemBytes, configuration->stream);
}
