// The entry point of libcuport_reference.so. See runtime_shim/include/cuport/tools/reference.h.
#include "reference/blas/routines.h"
#include "reference/fft/transform.h"
#include "verify/capture/recorder.h"
#include "verify/cpu/image.h"
#include "verify/cpu/launches.h"
#include "verify/cpu/memory.h"
#include "verify/cpu/opencl.h"

namespace cuport::reference {
namespace {

class ReferenceLibrary final : public Library {
public:
  void* opencl_function(std::string_view name) override { return reference::opencl_function(name); }

  std::span<const unsigned long long> parameter_sizes(const KernelCall& call) override {
    const QueueLock lock = lock_queues();
    const cuport_abi::Kernel* const code = Image::of(call).kernel(call.symbol).code;
    if (!code) return {};
    return {code->parameter_sizes, code->parameter_count};
  }

  cudaError_t launch(const KernelCall& call, const AddressSpace& address_space) override {
    try {
      return submit_launch(call, address_space);
    } catch (const std::bad_alloc&) {
      return cudaErrorMemoryAllocation;
    }
  }

  void note_refused_launch(const char* error) override {
    if (capture::Recorder* recorder = capture::Recorder::of_process())
      recorder->fail(std::string("the original was refused a launch, with ") + error);
  }

  int call_routine(const RoutineCall& call, const AddressSpace& address_space) override {
    const libraries::Routine* routine = libraries::find_routine(call.symbol);
    if (!routine) return CUBLAS_STATUS_NOT_SUPPORTED;
    const QueueLock lock = lock_queues();
    HostMemory memory([&] { return take_inventory(address_space, {}, {}); });
    std::optional<capture::Capture> capture;
    if (capture::Recorder* recorder = capture::Recorder::of_process())
      capture.emplace(recorder->begin(memory, *routine, call.arguments,
                                      {call.scalars_on_device, call.math_mode}));
    const cublasStatus_t status = routine->operation == "fft"
                                      ? transform(fft::Call::from(call.arguments), address_space)
                                      : blas::call(*routine, call.arguments, address_space);
    if (capture && status == CUBLAS_STATUS_SUCCESS) capture->finish();
    if (capture && status != CUBLAS_STATUS_SUCCESS)
      capture->retract("status " + std::to_string(status));
    return status;
  }
};

} // namespace
} // namespace cuport::reference

extern "C" [[gnu::visibility("default")]] cuport::reference::Library*
cuport_reference_library(unsigned version) {
  static constinit cuport::reference::ReferenceLibrary library;
  return version == cuport::reference::kInterfaceVersion ? &library : nullptr;
}
