#include "runtime_shim/include/cuport/tools/library_calls.h"

#include "runtime_shim/api/entry.h"
#include "runtime_shim/commands/launch.h"
#include "runtime_shim/interop/interop.h"
#include "runtime_shim/opencl/observer.h"

using namespace cuport::api;
using namespace cuport::runtime;

bool __cuportBeginRoutine(const char* symbol, const char* label) {
  bool is_open = false;
  if (!observer) return false;
  locked([&] {
    is_open = observer->open(Observer::Of::Routine, symbol);
    if (is_open && label) observer->label(label);
  });
  return is_open;
}

void __cuportLabelRoutine(const char* label) {
  locked([&] { cuport::interop::label(label); });
}

void __cuportEndRoutine() { observer->close(); }

cudaError_t __cuportBuildForLaunch(const void* kernel, dim3 block, void** arguments) {
  return guarded(
      [&] { Launch(current_device(), kernel, shape_of(1, block, 0), arguments).build(); });
}

void __cuportBuildRegistered() {
  guarded([] { current_device(); });
}

unsigned __cuportVendor() {
  Vendor vendor = Vendor::Other;
  guarded([&] {
    if (const Capabilities& device = cuport::interop::capabilities(); device.is_gpu)
      vendor = device.quirks.vendor;
  });
  switch (vendor) {
  case Vendor::Nvidia: return 0x10DE;
  case Vendor::Amd: return 0x1002;
  case Vendor::Intel: return 0x8086;
  default: return 0;
  }
}

bool __cuportIsReference() {
  bool runs_cuda = false;
  guarded([&] { runs_cuda = cuport::interop::capabilities().quirks.runs_cuda; });
  return runs_cuda;
}

int __cuportTransformOnReference(const char* symbol, const cuport::fft::Call* call,
                                 cudaStream_t stream) {
  // A graph keeps the body, and with it the arguments.
  struct Kept {
    cuport::fft::Call call;
    decltype(call.addresses()) arguments = call.addresses();
  };
  int status = 1;
  guarded([&] {
    const std::shared_ptr<const Kept> kept(new Kept{*call});
    const void* const arrays[] = {call->in, call->out};
    status = cuport::interop::run(stream, {symbol, kept->arguments.data()}, arrays,
                                  [kept](cudaStream_t) {});
  });
  return status;
}
