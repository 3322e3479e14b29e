// The figures of a device's memory that OpenCL leaves out, and that benchmarks divide by.
#pragma once

#include "runtime_shim/device/capabilities.h"
#include "support/sensors/sensors.h"

namespace cuport::runtime {

struct MemorySystem {
  unsigned megahertz, bus_bits;
  std::uint64_t l2_bytes;
};

// None of its figures is ever 0, and docs/runtime.md states where each comes from. The first call
// may take several milliseconds.
MemorySystem memory_system_of(const Capabilities& device);

// From NVML, if it is NVIDIA's card. The caller holds the runtime's lock.
std::optional<double> ask_nvidia(const Capabilities& device, support::Quantity quantity);

} // namespace cuport::runtime
