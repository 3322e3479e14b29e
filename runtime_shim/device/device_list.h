// All of this machine's devices, and those that a program sees. Listing them creates no context.
#pragma once

#include "runtime_shim/device/capabilities.h"

namespace cuport::runtime {

struct DeviceList {
  std::vector<Capabilities> devices; // GPUs first. CUPORT_DEVICE's index counts in this list.
  // The devices that programs see, in the order of their CUDA ordinals.
  std::vector<std::size_t> visible;
  // Whole sentences on what is missing and how to mend it: no loader, a driver with no ICD file, a
  // CUPORT_DEVICE that matches nothing.
  std::vector<std::string> notes;
};

// A list of the visible devices may leave others out, and so spare the time to load their drivers.
enum class Listing : std::uint8_t { All, Visible };
DeviceList list_devices(Listing listing = Listing::All);

// The positions of the devices that a value of CUPORT_DEVICE picks. None if it matches nothing.
std::vector<std::size_t> pick_devices(const std::vector<Capabilities>& devices,
                                      std::string_view choice);

} // namespace cuport::runtime
