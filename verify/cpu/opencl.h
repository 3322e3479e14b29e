// As much of OpenCL as the shim needs for memory, streams and events, over the host's own memory.
//
// So a program's runtime calls behave under the reference just as they do on any device, and need
// no driver. Programs "build" without being read, and their kernels cannot be enqueued.
#pragma once

#include "reference/run/mapping.h"
#include "verify/cpu/queues.h"

#include <string_view>

struct _cl_mem : cuport::reference::Counted<_cl_mem> {
  std::byte* data = nullptr;
  cuport::reference::Mapping own; // Unless it stands on other memory.
};

namespace cuport::reference {

constexpr const char* kDeviceName = "CPU reference";

// Null for one that is not provided.
void* opencl_function(std::string_view name);

} // namespace cuport::reference
