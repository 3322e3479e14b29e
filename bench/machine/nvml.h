// NVIDIA's management library, loaded at run time so that building needs nothing of NVIDIA's.
#pragma once

#include "bench/machine/sensors.h"

namespace cuport::bench {

// Null on failure, with the cause in `problem`. `paths.seconds` must be set.
std::unique_ptr<Sensors> open_nvml(const PciAddress& address, const SensorPaths& paths,
                                   std::string& problem);

} // namespace cuport::bench
