// NVIDIA's management library, loaded at run time so that building needs nothing of NVIDIA's.
#pragma once

#include "support/sensors/sensors.h"

namespace cuport::support {

// Null on failure, with the cause in `problem`.
std::unique_ptr<Sensors> open_nvml(const PciAddress& address, const SensorPaths& paths,
                                   std::string& problem);

} // namespace cuport::support
