// NVML's entry points. Identities come from OpenCL, and all else from the device's sensors.
#include "runtime_shim/interop/devices.h"
#include "support/never_destroyed.h"
#include "support/sensors/find_sensors.h"

#include <nvml.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>

using cuport::support::Quantity;

struct nvmlDevice_st {
  cuport::runtime::Capabilities capabilities;
  std::unique_ptr<cuport::support::Sensors> sensors;
};

namespace {

struct Library {
  std::mutex mutex;
  unsigned users = 0;
  std::vector<nvmlDevice_st> devices; // Kept after a shutdown, so that handles stay good.
};

Library& library() { return cuport::support::never_destroyed<Library>(); }

struct Failure {
  nvmlReturn_t status;
};

void require(bool holds, nvmlReturn_t otherwise = NVML_ERROR_INVALID_ARGUMENT) {
  if (!holds) throw Failure{otherwise};
}

nvmlReturn_t guarded(const auto& work, bool needs_start = true) noexcept {
  try {
    const std::lock_guard lock(library().mutex);
    require(!needs_start || library().users > 0, NVML_ERROR_UNINITIALIZED);
    work();
    return NVML_SUCCESS;
  } catch (const Failure& failure) {
    return failure.status;
  } catch (const std::exception&) {
    return NVML_ERROR_UNKNOWN;
  }
}

// The result is stored only if all of it is known.
template <class T> nvmlReturn_t answer(nvmlDevice_t device, T* result, const auto& find) {
  return guarded([&] {
    const auto is_it = [&](const nvmlDevice_st& each) { return &each == device; };
    require(result && std::ranges::any_of(library().devices, is_it));
    find(*result);
  });
}

template <class T = unsigned> T measure(nvmlDevice_t device, Quantity quantity, double scale = 1) {
  const std::optional<double> value = device->sensors->ask(quantity);
  if (!value) throw Failure{NVML_ERROR_NOT_SUPPORTED};
  return static_cast<T>(std::llround(*value * scale));
}

template <class T>
nvmlReturn_t report(nvmlDevice_t device, Quantity quantity, T* result, double scale = 1) {
  return answer(device, result, [&](T& out) { out = measure<T>(device, quantity, scale); });
}

// A device has one clock for graphics and for computing.
unsigned clock_of(nvmlDevice_t device, nvmlClockType_t clock, Quantity core, Quantity memory) {
  require(static_cast<unsigned>(clock) < NVML_CLOCK_COUNT);
  require(clock != NVML_CLOCK_VIDEO, NVML_ERROR_NOT_SUPPORTED);
  return measure(device, clock == NVML_CLOCK_MEM ? memory : core);
}

void store(const std::string& text, char* to, unsigned room) {
  require(to != nullptr);
  require(!text.empty(), NVML_ERROR_NOT_SUPPORTED);
  require(text.size() < room, NVML_ERROR_INSUFFICIENT_SIZE);
  std::memcpy(to, text.c_str(), text.size() + 1);
}

cuport::support::PciAddress address_of(const cuport::runtime::Capabilities& device) {
  return {device.pci_domain, device.pci_bus, device.pci_device};
}

// Empty if it has none.
std::string uuid_of(const nvmlDevice_st& device) {
  const auto& bytes = device.capabilities.uuid;
  if (bytes == std::decay_t<decltype(bytes)>{}) return "";
  std::string text = "GPU";
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    if (at == 0 || (at >= 4 && at <= 10 && at % 2 == 0)) text += '-';
    for (const int shift : {4, 0}) text += "0123456789abcdef"[bytes[at] >> shift & 15];
  }
  return text;
}

nvmlDevice_t device_where(const auto& matches) {
  const auto found = std::ranges::find_if(library().devices, matches);
  require(found != library().devices.end(), NVML_ERROR_NOT_FOUND);
  return &*found;
}

void find_devices() {
  const cuport::runtime::DeviceList list = cuport::runtime::list_devices();
  require(!list.devices.empty(), NVML_ERROR_DRIVER_NOT_LOADED);
  for (const std::size_t index : list.visible) {
    const cuport::runtime::Capabilities& device = list.devices[index];
    library().devices.push_back({device, device.is_cpu
                                             ? cuport::support::cpu_sensors()
                                             : cuport::support::gpu_sensors(address_of(device))});
  }
}

} // namespace

nvmlReturn_t nvmlInit() {
  const auto start = [] {
    if (library().devices.empty()) find_devices();
    ++library().users;
  };
  return guarded(start, /*needs_start=*/false);
}

nvmlReturn_t nvmlShutdown() {
  return guarded([] { --library().users; });
}

const char* nvmlErrorString(nvmlReturn_t status) {
  switch (status) {
  case NVML_SUCCESS: return "no error";
  case NVML_ERROR_UNINITIALIZED: return "nvmlInit has not been called";
  case NVML_ERROR_INVALID_ARGUMENT: return "an argument is not valid";
  case NVML_ERROR_NOT_SUPPORTED: return "not supported: this device's driver does not report it";
  case NVML_ERROR_NOT_FOUND: return "there is no such device";
  case NVML_ERROR_INSUFFICIENT_SIZE: return "the buffer is too small";
  case NVML_ERROR_DRIVER_NOT_LOADED: return "there is no OpenCL device";
  default: return "unknown error";
  }
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* text, unsigned room) {
  return guarded([&] {
    const auto& devices = library().devices;
    store(devices.empty() ? "" : devices.front().capabilities.driver_version, text, room);
  });
}

nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  return guarded([&] {
    require(count != nullptr);
    *count = library().devices.size();
  });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return guarded([&] {
    require(device && index < library().devices.size());
    *device = &library().devices[index];
  });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* address, nvmlDevice_t* device) {
  return guarded([&] {
    require(address && device);
    const std::string whole =
        (std::ranges::count(std::string(address), ':') == 1 ? "0:" : "") + std::string(address);
    cuport::support::PciAddress wanted;
    require(std::sscanf(whole.c_str(), "%x:%x:%x", &wanted.domain, &wanted.bus, &wanted.device) ==
            3);
    *device = device_where([&](const nvmlDevice_st& each) {
      return to_string(address_of(each.capabilities)) == to_string(wanted);
    });
  });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  return guarded([&] {
    require(uuid && *uuid && device);
    *device = device_where([&](const nvmlDevice_st& each) { return uuid_of(each) == uuid; });
  });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return answer(device, index, [&](unsigned& out) { out = device - library().devices.data(); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* text, unsigned room) {
  return answer(device, text, [&](char&) {
    // Programs size their buffers by this, and a processor's name can be longer.
    store(device->capabilities.name.substr(0, NVML_DEVICE_NAME_BUFFER_SIZE - 1), text, room);
  });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* text, unsigned room) {
  return answer(device, text, [&](char&) { store(uuid_of(*device), text, room); });
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* place) {
  return answer(device, place, [&](nvmlPciInfo_t& out) {
    const auto [domain, bus, slot] = address_of(device->capabilities);
    require(domain || bus || slot, NVML_ERROR_NOT_SUPPORTED);
    out = {.domain = domain, .bus = bus, .device = slot};
    std::snprintf(out.busIdLegacy, sizeof out.busIdLegacy, "%04X:%02X:%02X.0", domain, bus, slot);
    std::snprintf(out.busId, sizeof out.busId, "%08X:%02X:%02X.0", domain, bus, slot);
  });
}

nvmlReturn_t nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t clock, nvmlClockId_t which,
                                unsigned* megahertz) {
  return answer(device, megahertz, [&](unsigned& out) {
    require(static_cast<unsigned>(which) < NVML_CLOCK_ID_COUNT);
    require(which == NVML_CLOCK_ID_CURRENT, NVML_ERROR_NOT_SUPPORTED);
    out = clock_of(device, clock, Quantity::CoreMegahertz, Quantity::MemoryMegahertz);
  });
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                    unsigned* megahertz) {
  return nvmlDeviceGetClock(device, clock, NVML_CLOCK_ID_CURRENT, megahertz);
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock,
                                       unsigned* megahertz) {
  return answer(device, megahertz, [&](unsigned& out) {
    out = clock_of(device, clock, Quantity::MostCoreMegahertz, Quantity::MostMemoryMegahertz);
  });
}

nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  return report(device, Quantity::Watts, milliwatts, 1000);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return report(device, Quantity::MostWatts, milliwatts, 1000);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device,
                                                 unsigned long long* millijoules) {
  return report(device, Quantity::Joules, millijoules, 1000);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                      unsigned* celsius) {
  return answer(device, celsius, [&](unsigned& out) {
    require(sensor == NVML_TEMPERATURE_GPU);
    out = measure(device, Quantity::Celsius);
  });
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percent) {
  return report(device, Quantity::FanPercent, percent);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return answer(device, memory, [&](nvmlMemory_t& out) {
    const auto total = measure<unsigned long long>(device, Quantity::TotalBytes);
    const auto free = measure<unsigned long long>(device, Quantity::FreeBytes);
    out = {total, free, total - free};
  });
}

nvmlReturn_t nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned* bits) {
  return answer(device, bits, [&](unsigned& out) {
    const unsigned known = device->capabilities.memory_bus_bits;
    out = known ? known : measure(device, Quantity::MemoryBusBits);
  });
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* percent) {
  return answer(device, percent, [&](nvmlUtilization_t& out) {
    out = {measure(device, Quantity::BusyPercent), measure(device, Quantity::MemoryBusyPercent)};
  });
}
