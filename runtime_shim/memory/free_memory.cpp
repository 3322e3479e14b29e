#include "runtime_shim/memory/free_memory.h"

#include "runtime_shim/memory/storage.h"
#include "support/shared_library.h"

#include <algorithm>
#include <cstdio>
#include <optional>

namespace cuport::runtime {
namespace {

template <class... Arguments> bool call_nvml(const char* name, Arguments... arguments) {
  static const support::SharedLibrary library("libnvidia-ml.so.1");
  const auto function = library.find<int(Arguments...)>(name);
  return function && function(arguments...) == 0;
}

// OpenCL does not say what the driver itself and other processes hold.
std::optional<std::uint64_t> ask_nvml(const Capabilities& device) {
  static const bool has_started = call_nvml("nvmlInit_v2");
  char bus[32];
  std::snprintf(bus, sizeof bus, "%08x:%02x:%02x.0", device.pci_domain, device.pci_bus,
                device.pci_device);
  void* handle = nullptr;
  struct {
    std::uint64_t total, free, used;
  } memory{};
  if (!has_started || !call_nvml("nvmlDeviceGetHandleByPciBusId_v2", &bus[0], &handle) ||
      !call_nvml("nvmlDeviceGetMemoryInfo", handle, &memory))
    return std::nullopt;
  // The driver takes a little more for page tables, and for kernels as it loads them.
  constexpr std::uint64_t kDriversShare = 32 << 20;
  return memory.free - std::min(memory.free, kDriversShare);
}

} // namespace

std::uint64_t free_bytes_of(const Device& device) {
  const Capabilities& capabilities = device.capabilities();
  const std::uint64_t unused = std::min(capabilities.global_bytes - bytes_in_use(device),
                                        capabilities.available_bytes() + freed_svm_bytes(device));
  if (capabilities.quirks.vendor == Vendor::Nvidia)
    return std::min(unused, ask_nvml(capabilities).value_or(unused));
  // Allocations are padded.
  constexpr std::uint64_t kPadding = 1 << 20;
  const std::uint64_t most = capabilities.quirks.runs_on_threads
                                 ? unused
                                 : std::min(unused, capabilities.max_allocation_bytes);
  return most - std::min(most, kPadding);
}

} // namespace cuport::runtime
