// What every source of a device's power draw, clock and temperature offers. See find_sensors.h.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

namespace cuport::support {

struct PciAddress {
  unsigned domain = 0, bus = 0, device = 0;
};

// "0000:3b:00.0"
inline std::string to_string(const PciAddress& address) {
  char text[32];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.0", address.domain, address.bus, address.device);
  return text;
}

struct SensorReading {
  // The mean since the last reading where the source counts energy or was sampled, and else the
  // present draw.
  std::optional<double> watts;
  std::optional<double> clock_mhz, celsius;
  std::string throttling; // The driver's reasons, such as "power limit". Empty if it gives none.
};

enum class Quantity : std::uint8_t {
  Watts,
  MostWatts,
  Joules, // Since the driver started.
  Celsius,
  CoreMegahertz,
  MostCoreMegahertz,
  MemoryMegahertz,
  MostMemoryMegahertz,
  MemoryBusBits,
  TotalBytes,
  FreeBytes,
  BusyPercent,
  MemoryBusyPercent,
  FanPercent,
};

class Sensors {
public:
  virtual ~Sensors() = default;
  // Call often while a load runs. A source that tells only the present moment then gives the mean
  // of those moments at the next read(), and not what is left once the load has stopped.
  virtual void sample() {}
  virtual SensorReading read() = 0;
  // Its value now, if this source has it. Where only energy is counted, watts take a moment.
  virtual std::optional<double> ask(Quantity /*quantity*/) { return std::nullopt; }
  virtual std::string source() const = 0;       // "NVML", "hwmon" or "RAPL". Empty for none.
  virtual std::string why_no_power() const = 0; // For a reading without watts.
};

// Tests put their own files and clock here.
struct SensorPaths {
  std::string sysfs = "/sys";
  std::string nvml = "libnvidia-ml.so.1";
  double (*seconds)() = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  };
};

} // namespace cuport::support
