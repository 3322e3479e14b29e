#include "cli/devices.h"

#include "cli/status.h"
#include "runtime_shim/interop/devices.h"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace cuport::cli {
namespace {

using runtime::Capabilities;

std::ostream& field(const char* name) {
  constexpr int kWidth = 18;
  return std::cout << "  " << std::left << std::setw(kWidth) << name;
}

const char* yes_or_no(bool value) { return value ? "yes" : "no"; }

const char* kind_of(const Capabilities& device) {
  if (device.is_gpu) return "GPU";
  return device.is_cpu ? "CPU" : "accelerator";
}

const char* shared_virtual_memory(const Capabilities& device) {
  if (device.fine_svm) return "fine-grained";
  return device.coarse_svm ? "coarse-grained" : "none";
}

std::string sub_groups(const Capabilities& device) {
  std::string sizes;
  for (const std::size_t size : device.sub_group_sizes)
    sizes += (sizes.empty() ? "" : ", ") + std::to_string(size);
  return sizes.empty() ? "none" : sizes;
}

void print_capabilities(const Capabilities& device) {
  constexpr unsigned kKibi = 10;
  constexpr unsigned kMebi = 20;
  field("driver") << device.platform << ", " << device.driver_version << '\n';
  field("version") << device.device_version << '\n';
  if (!device.amd_target.empty()) field("architecture") << device.amd_target << '\n';
  field("processors") << device.compute_units << " at " << device.clock_mhz << " MHz\n";
  field("memory") << (device.global_bytes >> kMebi) << " MiB; "
                  << (device.max_allocation_bytes >> kMebi) << " MiB in one allocation\n";
  field("largest block") << device.max_group_size << " threads; "
                         << (device.static_local_bytes >> kKibi) << " KiB of shared memory\n";
  field("double precision") << yes_or_no(device.doubles) << '\n';
  field("images") << yes_or_no(device.images) << '\n';
  field("SVM") << shared_virtual_memory(device) << '\n';
  field("sub-group sizes") << sub_groups(device) << '\n';
}

} // namespace

int print_devices() {
  const runtime::DeviceList list = runtime::list_devices();
  for (std::size_t index = 0; index < list.devices.size(); ++index) {
    const Capabilities& device = list.devices[index];
    std::cout << index << ": " << device.name << " (" << kind_of(device);
    if (const auto ordinal = std::ranges::find(list.visible, index); ordinal != list.visible.end())
      std::cout << "; CUDA device " << ordinal - list.visible.begin();
    std::cout << ")\n";
    print_capabilities(device);
  }
  for (const std::string& note : list.notes)
    std::cout << (list.devices.empty() ? "" : "note: ") << note << '\n';
  return list.visible.empty() ? kCannotRun : kSuccess;
}

} // namespace cuport::cli
