// A device's power draw, clock and temperature, from whichever source this machine offers: NVML
// for NVIDIA's GPUs, hwmon for other GPUs, and RAPL for the processor.
//
//   const std::unique_ptr<Sensors> sensors = gpu_sensors({domain, bus, device});
//   sensors->read(); // Starts the first interval.
//   ... hold a load, under sample_while() ...
//   const SensorReading reading = sensors->read();
//   if (!reading.watts) note(sensors->why_no_power());
//
// Nothing here throws. Drivers refresh these figures about ten times a second at best, and NVIDIA's
// own power figure trails by a second, so hold the load for a second or more.
#pragma once

#include "bench/machine/sensors.h"
#include "bench/results/results.h"

#include <functional>

namespace cuport::bench {

// These never return null. The processor's power is that of all its packages.
std::unique_ptr<Sensors> gpu_sensors(const PciAddress& address, const SensorPaths& paths = {});
std::unique_ptr<Sensors> cpu_sensors(const SensorPaths& paths = {});
// By the kind of device. Null for a GPU whose address is not known.
std::unique_ptr<Sensors> sensors_of(const Device& device);

// Samples the sensors from another thread until `load` returns, and never after.
void sample_while(Sensors& sensors, const std::function<void()>& load);

} // namespace cuport::bench
