#include "runtime_shim/interop/tools.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/print_log.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/open_devices.h"

namespace cuport::interop {

const char* emulation_label(const void* stub) {
  const runtime::Lock lock;
  runtime::LoadedKernel& kernel = runtime::load_kernel(runtime::current_device(), stub);
  return runtime::emulation_label(kernel, *kernel.forms().front(), true);
}

bool specializes() { return runtime::settings().specialize; }

void collect_printed(std::vector<log::Message>& messages) { log::collected = &messages; }

} // namespace cuport::interop
