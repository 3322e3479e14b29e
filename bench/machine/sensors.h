// A device's power draw, clock and temperature, from whichever source this machine offers: NVML
// for NVIDIA's GPUs, hwmon for other GPUs, and RAPL for the processor.
//
//   const std::unique_ptr<Sensors> sensors = gpu_sensors({domain, bus, device});
//   sensors->read(); // Starts the first interval.
//   ... hold a load ...
//   const SensorReading reading = sensors->read();
//   if (!reading.watts) note(sensors->why_no_power());
//
// Nothing here throws. Drivers refresh these figures about ten times a second at best, and NVIDIA's
// own power figure trails by a second, so hold the load for a second or more.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace cuport::bench {

struct PciAddress {
  unsigned domain = 0, bus = 0, device = 0;
};

std::string to_string(const PciAddress& address); // "0000:3b:00.0"

struct SensorReading {
  // The mean since the last reading where the source counts energy, and else the present draw.
  std::optional<double> watts;
  std::optional<double> clock_mhz, celsius;
  std::string throttling; // The driver's reasons, such as "power limit". Empty if it gives none.
};

class Sensors {
public:
  virtual ~Sensors() = default;
  virtual SensorReading read() = 0;
  virtual std::string source() const = 0;       // "NVML", "hwmon" or "RAPL". Empty for none.
  virtual std::string why_no_power() const = 0; // For a reading without watts.
};

// Tests put their own files and clock here.
struct SensorPaths {
  std::string sysfs = "/sys";
  std::string nvml = "libnvidia-ml.so.1";
  double (*seconds)() = nullptr; // Null for the steady clock.
};

// These never return null. The processor's power is that of all its packages.
std::unique_ptr<Sensors> gpu_sensors(const PciAddress& address, const SensorPaths& paths = {});
std::unique_ptr<Sensors> cpu_sensors(const SensorPaths& paths = {});

} // namespace cuport::bench
