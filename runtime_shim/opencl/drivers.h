// The OpenCL drivers that this machine has, and why one of them gives no device.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <string>
#include <vector>

namespace cuport::runtime {

// Those of the ICD loader, and NVIDIA's where its library has no ICD file, unless OCL_ICD_VENDORS
// chooses the drivers. No other OpenCL function may be called before this has found one.
std::vector<cl_platform_id> find_platforms();

// The same, or NVIDIA's alone if that has a GPU and no other driver can have one.
std::vector<cl_platform_id> find_gpu_platforms();

// Whole sentences on the drivers that are installed but give no platform.
std::vector<std::string> driver_problems(bool has_other_devices);

} // namespace cuport::runtime
