// A device's power draw, clock and temperature, from whichever source this machine offers: NVML
// for NVIDIA's GPUs, hwmon for other GPUs, and RAPL for the processor.
//
//   const std::unique_ptr<Sensors> sensors = gpu_sensors({domain, bus, device});
//   sensors->read(); // Starts the first interval.
//   ... hold a load, and call sensors->sample() now and then ...
//   const SensorReading reading = sensors->read();
//   if (!reading.watts) note(sensors->why_no_power());
//
// Nothing here throws. Drivers refresh these figures about ten times a second at best, and NVIDIA's
// own power figure trails by a second, so hold the load for a second or more.
#pragma once

#include "support/sensors/sensors.h"

namespace cuport::support {

// These never return null. The processor's power is that of all its packages.
std::unique_ptr<Sensors> gpu_sensors(const PciAddress& address, const SensorPaths& paths = {});
std::unique_ptr<Sensors> cpu_sensors(const SensorPaths& paths = {});

} // namespace cuport::support
