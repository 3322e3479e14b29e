#include "bench/machine/sensors.h"

#include <condition_variable>
#include <cstdio>
#include <thread>

namespace cuport::bench {

void sample_while(Sensors& sensors, const std::function<void()>& load) {
  const std::jthread sampler([&](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kInterval(20);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); }))
      sensors.sample();
  });
  load();
}

std::unique_ptr<Sensors> sensors_of(const Device& device) {
  if (device.kind == "cpu") return support::cpu_sensors();
  PciAddress address;
  const int parts =
      std::sscanf(device.pci.c_str(), "%x:%x:%x", &address.domain, &address.bus, &address.device);
  return parts == 3 ? support::gpu_sensors(address) : nullptr;
}

} // namespace cuport::bench
