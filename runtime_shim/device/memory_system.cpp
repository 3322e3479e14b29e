#include "runtime_shim/device/memory_system.h"

#include "runtime_shim/base/settings.h"
#include "support/never_destroyed.h"
#include "support/sensors/nvml.h"

#include <algorithm>
#include <map>

namespace cuport::runtime {
namespace {

MemorySpeed find_memory_speed(const Capabilities& device) {
  const auto or_ask = [&](unsigned known, support::Quantity quantity) {
    return known ? known : static_cast<unsigned>(ask_nvidia(device, quantity).value_or(0));
  };
  const MemorySpeed found{or_ask(device.memory_mhz, support::Quantity::MostMemoryMegahertz),
                          or_ask(device.memory_bus_bits, support::Quantity::MemoryBusBits)};
  if (found.megahertz && found.bus_bits) return found;
  trace("no driver reports the memory's clock and width, so they are given as those of DDR4-3200");
  return {1600, 128};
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

MemorySpeed memory_speed_of(const Capabilities& device) {
  auto& known = support::never_destroyed<std::map<cl_device_id, MemorySpeed>>();
  if (!known.contains(device.id)) known[device.id] = find_memory_speed(device);
  return known[device.id];
}

std::uint64_t l2_bytes_of(const Capabilities& device) {
  // NVIDIA's driver gives the sum of the L1s, and NVML gives nothing.
  constexpr std::pair<std::string_view, unsigned> kMebibytes[] = {
      {" V100 ", 6},   {" T4 ", 4},     {" A100 ", 40},    {" L4 ", 48},
      {" L40 ", 96},   {" L40S ", 96},  {" H100 ", 50},    {" H200 ", 60},
      {" GH200 ", 60}, {" B200 ", 126}, {" RTX 4090 ", 72}};
  if (device.quirks.vendor == Vendor::Nvidia) {
    std::string words = ' ' + device.name + ' ';
    std::ranges::replace(words, '-', ' ');
    // A laptop's chip is another one of the same name.
    for (const auto& [model, mebibytes] : kMebibytes)
      if (words.find(model) != std::string::npos && words.find("Laptop") == std::string::npos)
        return std::uint64_t{mebibytes} << 20;
  }
  return device.cache_bytes ? device.cache_bytes : 1 << 20;
}

} // namespace cuport::runtime
