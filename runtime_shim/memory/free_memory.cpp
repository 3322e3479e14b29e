#include "runtime_shim/memory/free_memory.h"

#include "runtime_shim/device/memory_system.h"
#include "runtime_shim/memory/storage.h"

#include <algorithm>
#include <optional>

namespace cuport::runtime {
namespace {

// OpenCL does not say what the driver itself and other processes hold.
std::optional<std::uint64_t> ask_nvml(const Capabilities& device) {
  const std::optional<double> free = ask_nvidia(device, support::Quantity::FreeBytes);
  // The driver takes a little more for page tables, and for kernels as it loads them.
  constexpr double kDriversShare = 32 << 20;
  if (!free) return std::nullopt;
  return static_cast<std::uint64_t>(std::max(*free - kDriversShare, 0.0));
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
