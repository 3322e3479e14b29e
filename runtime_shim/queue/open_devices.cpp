#include "runtime_shim/queue/open_devices.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/nvidia_compiler.h"
#include "runtime_shim/queue/buffer_address.h"
#include "runtime_shim/queue/timing.h"
#include "support/never_destroyed.h"

#include <thread>
#include <utility>

namespace cuport::runtime {
namespace {

using OpenDevices = std::vector<std::unique_ptr<Device>>; // By ordinal.

constinit thread_local int selected = 0;
constinit thread_local Device* used = nullptr;

constinit std::size_t devices_opened = 0;
constinit EarlyWork early_work = nullptr;

// Making the context takes longer than compiling most programs' kernels.
void open_while_compiling(Device& device) {
  device.set_address_probe({.takes_numbers = true}); // What the self-check will most likely show.
  const auto under_lock = [&](EarlyWork work) {
    const Lock lock;
    if (work) tracing_failure([&] { work(device); });
  };
  const EarlyWork of_program = early_work;
  const Unlocked unlocked(Unlocked::For::Build);
  const std::jthread probe(under_lock,
                           [](Device& own) { compile_address_probe(own.capabilities()); });
  const std::jthread kernels(under_lock, of_program);
  device.open();
}

std::unique_ptr<Device> open_device(int ordinal, const Capabilities& capabilities) {
  time_if_asked();
  ++devices_opened;
  auto device = std::make_unique<Device>(ordinal, capabilities);
  const bool probes = capabilities.coarse_svm && capabilities.quirks.prefers_buffer_addresses;
  if (probes && compiles_without_context(capabilities))
    open_while_compiling(*device);
  else
    device->open();
  device->set_address_probe(probes ? checked_address_probe(*device) : AddressProbe());
  const Addressing addressing = device->addressing();
  trace("device " + std::to_string(ordinal) + " is " + capabilities.name + " (" +
        capabilities.platform + "), with " +
        (addressing == Addressing::Svm       ? "SVM"
         : addressing == Addressing::Buffers ? "buffers"
                                             : "buffer addresses"));
  return device;
}

} // namespace

void set_early_work(EarlyWork work) { early_work = work; }

Device& device_at(int ordinal) {
  require_driver();
  auto& devices = support::never_destroyed<OpenDevices>();
  if (static_cast<std::size_t>(ordinal) < devices.size() && devices[ordinal])
    return *(used = devices[ordinal].get());
  const Capabilities& capabilities = capabilities_of(ordinal);
  if (devices.empty()) devices.resize(device_count());
  std::unique_ptr<Device>& device = devices[ordinal];
  const ResourceLock lock(&device);
  if (!device) device = open_device(ordinal, capabilities);
  return *(used = device.get());
}

Device* take_used_device() { return std::exchange(used, nullptr); }

void select_device(int ordinal) { selected = device_at(ordinal).ordinal(); }

int current_ordinal() { return selected; }

Device& current_device() {
  Device& device = device_at(selected);
  device.require_sound();
  return device;
}

bool has_several_devices_open() { return devices_opened > 1; }

std::vector<Device*> open_devices() {
  std::vector<Device*> devices;
  for (const std::unique_ptr<Device>& device : support::never_destroyed<OpenDevices>())
    if (device) devices.push_back(device.get());
  return devices;
}

} // namespace cuport::runtime
