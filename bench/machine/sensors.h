// The sensors of a device that is being measured.
#pragma once

#include "bench/results/results.h"
#include "support/sensors/find_sensors.h"

#include <functional>

namespace cuport::bench {

using support::PciAddress;
using support::SensorReading;
using support::Sensors;

// By the kind of device. Null for a GPU whose address is not known.
std::unique_ptr<Sensors> sensors_of(const Device& device);

// Samples the sensors from another thread until `load` returns, and never after.
void sample_while(Sensors& sensors, const std::function<void()>& load);

} // namespace cuport::bench
