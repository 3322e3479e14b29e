#include "runtime_shim/device/memory_system.h"

#include "runtime_shim/base/settings.h"
#include "support/never_destroyed.h"
#include "support/sensors/nvml.h"
#include "support/shared_library.h"

#include <map>

namespace cuport::runtime {
namespace {

// OpenCL has no query for these, and NVML none for L2. The driver's core library has all three, and
// its OpenCL library has loaded that already. What it does not say stays as it was.
void ask_nvidias_driver(const Capabilities& device, MemorySystem& found) {
  const support::SharedLibrary driver("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!driver) return;
  const auto start = driver.find<int(unsigned)>("cuInit");
  const auto find_card = driver.find<int(int*, const char*)>("cuDeviceGetByPCIBusId");
  const auto ask = driver.find<int(int*, int, int)>("cuDeviceGetAttribute");
  const std::string address =
      to_string(support::PciAddress{device.pci_domain, device.pci_bus, device.pci_device});
  int card = 0, value = 0;
  if (!start || !find_card || !ask || start(0) != 0 || find_card(&card, address.c_str()) != 0)
    return;
  if (ask(&value, cudaDevAttrMemoryClockRate, card) == 0) found.megahertz = value / 1000;
  if (ask(&value, cudaDevAttrGlobalMemoryBusWidth, card) == 0) found.bus_bits = value;
  if (ask(&value, cudaDevAttrL2CacheSize, card) == 0) found.l2_bytes = value;
}

MemorySystem find_memory_system(const Capabilities& device) {
  MemorySystem found{device.memory_mhz, device.memory_bus_bits, device.cache_bytes};
  if (device.quirks.vendor == Vendor::Nvidia) ask_nvidias_driver(device, found);
  if (found.l2_bytes == 0) found.l2_bytes = 1 << 20;
  if (found.megahertz && found.bus_bits) return found;
  trace("no driver reports the memory's clock and width, so they are given as those of DDR4-3200");
  return {1600, 128, found.l2_bytes};
}

} // namespace

std::optional<double> ask_nvidia(const Capabilities& device, support::Quantity quantity) {
  struct Opened : std::map<cl_device_id, std::unique_ptr<support::Sensors>> {};
  if (device.quirks.vendor != Vendor::Nvidia) return std::nullopt;
  const auto [card, is_new] = support::never_destroyed<Opened>().try_emplace(device.id);
  if (std::string problem; is_new) {
    card->second =
        support::open_nvml({device.pci_domain, device.pci_bus, device.pci_device}, {}, problem);
  }
  return card->second ? card->second->ask(quantity) : std::nullopt;
}

MemorySystem memory_system_of(const Capabilities& device) {
  auto& known = support::never_destroyed<std::map<cl_device_id, MemorySystem>>();
  if (!known.contains(device.id)) known[device.id] = find_memory_system(device);
  return known[device.id];
}

} // namespace cuport::runtime
