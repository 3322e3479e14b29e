#include "tests/amd/driver/allocations.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace gfx {
namespace {

std::mutex allocations_lock;
auto& allocations = *new std::map<const void*, Allocation>;

} // namespace

void add_allocation(const Allocation& allocation) {
  const std::lock_guard guard(allocations_lock);
  allocations[allocation.start] = allocation;
}

void remove_allocation(const void* start) {
  const std::lock_guard guard(allocations_lock);
  allocations.erase(start);
}

std::optional<Allocation> allocation_at(const void* address) {
  const std::lock_guard guard(allocations_lock);
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return std::nullopt;
  const Allocation& found = std::prev(after)->second;
  return address < found.start + found.size ? std::optional(found) : std::nullopt;
}

bool is_in(MemoryKind kind, const void* address) {
  const std::optional<Allocation> found = allocation_at(address);
  return found && found->kind == kind;
}

u64 free_video_memory() {
  const std::lock_guard guard(allocations_lock);
  u64 left = kVideoMemory;
  for (const auto& [start, each] : allocations)
    if (each.kind != MemoryKind::FineSvm) left -= std::min(left, each.size);
  return left;
}

} // namespace gfx
