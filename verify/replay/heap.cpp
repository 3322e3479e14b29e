#include "verify/replay/heap.h"

#include "runtime_shim/include/cuport/device_services.h"

#include <algorithm>
#include <cstring>

namespace cuport::replay {

bool uses_service(const module::Module& module, const module::Kernel& kernel,
                  std::string_view symbol) {
  return std::ranges::any_of(kernel.memory.variables, [&](const module::VariableUse& use) {
    return module.variables[use.variable].symbol == symbol;
  });
}

std::optional<std::size_t> contended_heap(const recording::Launch& launch, const Subject& subject,
                                          std::span<const module::Module> modules) {
  const recording::Configuration alone;
  if (subject.kernel == nullptr ||
      (launch.configuration.grid == alone.grid && launch.configuration.block == alone.block) ||
      !uses_service(modules[subject.module], *subject.kernel, CUPORT_HEAP_SYMBOL))
    return std::nullopt;
  std::uint64_t address = 0;
  for (const recording::Region& region : launch.regions)
    if (region.allocation.symbol == CUPORT_HEAP_SYMBOL && region.allocation.size == sizeof address)
      std::memcpy(&address, region.before.flat().data(), sizeof address);
  for (std::size_t i = 0; i < launch.regions.size(); ++i)
    if (launch.regions[i].allocation.address == address) return i;
  return std::nullopt;
}

void leave_out(recording::Launch& launch, std::size_t region) {
  auto& [allocation, before, after, reruns, marks] = launch.regions[region];
  after = before;
  std::ranges::fill(reruns, before);
  marks.clear();
  const auto is_inside = [start = allocation.address, size = allocation.size](const auto& found) {
    return found.address - start < size;
  };
  std::erase_if(launch.watch.races, is_inside);
  std::erase_if(launch.watch.candidates, is_inside);
}

} // namespace cuport::replay
