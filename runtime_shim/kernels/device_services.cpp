#include "runtime_shim/kernels/device_services.h"

#include "runtime_shim/device/device_limits.h"
#include "runtime_shim/queue/enqueue.h"

#include <cuport/device_services.h>

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

struct ServiceMemory {
  AllocationPointer heap, launches;
};

template <class Header>
AllocationPointer allocate_with(Device& device, const Header& header, std::size_t bytes) {
  AllocationPointer allocation = allocate_device(device, bytes);
  allocation->is_variable = true;
  if (allocation->is_paged())
    std::memcpy(allocation->start, &header, sizeof header);
  else
    write_now(device, allocation->storage.buffer, allocation->storage.offset, sizeof header,
              &header);
  return allocation;
}

// Headers and rounding take room too, and freed blocks never merge.
AllocationPointer make_heap(Device& device) {
  const std::size_t limit = device.state<Limits>().values[cudaLimitMallocHeapSize];
  constexpr std::size_t kUnit = sizeof(CuportBlockHeader), kSmall = 64 << 20;
  const std::size_t room =
      std::min({limit + std::max(std::min(2 * limit, kSmall), limit / 2),
                std::max(limit, device.capabilities().global_bytes / 2), kUnit * UINT32_MAX});
  const std::size_t bytes = sizeof(CuportHeap) + room;
  return allocate_with(device, CuportHeap{sizeof(CuportHeap) / kUnit, bytes / kUnit, 0, limit},
                       bytes);
}

// Under CUDA, launches start while others are still being made. Here all of a kernel's must fit.
AllocationPointer make_launch_list(Device& device) {
  const std::size_t count = device.state<Limits>().values[cudaLimitDevRuntimePendingLaunchCount];
  const std::size_t room = std::max<std::size_t>(count, 1 << 15) * 256;
  return allocate_with(device, CuportLaunchList{0, room}, sizeof(CuportLaunchList) + room);
}

} // namespace

std::optional<std::size_t> service_variable(const KernelName& name, std::string_view symbol) {
  // Only the CPU reference runs a kernel that was not translated, which may reach any of them.
  if (name.kernel->forms.empty()) {
    const std::vector<module::Variable>& all = name.unit->module().variables;
    const auto found = std::ranges::find(all, symbol, &module::Variable::symbol);
    return found == all.end() ? std::nullopt : std::optional<std::size_t>(found - all.begin());
  }
  for (const module::Parameter& parameter : name.kernel->forms.front().parameters)
    if (parameter.kind == module::ParameterKind::Variable &&
        name.unit->module().variables[parameter.index].symbol == symbol)
      return parameter.index;
  return std::nullopt;
}

AllocationPointer service_memory(Device& device, std::string_view symbol) {
  if (!is_sized_by_limit(symbol)) return nullptr;
  auto& [heap, launches] = device.state<ServiceMemory>();
  if (symbol == CUPORT_HEAP_SYMBOL) return heap ? heap : heap = make_heap(device);
  return launches ? launches : launches = make_launch_list(device);
}

bool is_sized_by_limit(std::string_view symbol) {
  return symbol == CUPORT_HEAP_SYMBOL || symbol == CUPORT_LAUNCH_LIST_SYMBOL;
}

bool has_heap(Device& device) { return device.state<ServiceMemory>().heap != nullptr; }

} // namespace cuport::runtime
