// A device's identity as the results record it.
#pragma once

#include "bench/machine/host.h"
#include "bench/machine/sensors.h"
#include "bench/results/results.h"
#include "runtime_shim/interop/devices.h"

namespace cuport::bench {

inline Device describe(const runtime::Capabilities& device) {
  const PciAddress address = {device.pci_domain, device.pci_bus, device.pci_device};
  const bool has_address = address.domain != 0 || address.bus != 0 || address.device != 0;
  return {.name = device.name,
          .kind = device.is_gpu ? "gpu" : (device.is_cpu ? "cpu" : "accelerator"),
          .platform = device.platform,
          .driver = device.driver_version,
          .uuid = uuid_text(device.uuid.data()),
          .pci = has_address ? to_string(address) : "",
          .processors = static_cast<int>(device.compute_units),
          .memory_bytes = static_cast<double>(device.global_bytes)};
}

} // namespace cuport::bench
