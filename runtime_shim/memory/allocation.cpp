#include "runtime_shim/memory/allocation.h"

#include "runtime_shim/memory/managed_svm.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/never_destroyed.h"

#include <algorithm>
#include <map>

namespace cuport::runtime {
namespace {

struct Allocations {
  std::map<std::uintptr_t, AllocationPointer> by_address;
  std::vector<AllocationPointer> migrating;
  std::size_t bytes = 0;
  std::uint64_t removals = 0;
};

std::uintptr_t number(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

AllocationPointer remember(Allocation made) {
  auto allocation = std::make_shared<Allocation>(std::move(made));
  Allocations& all = support::never_destroyed<Allocations>();
  all.by_address[number(allocation->start)] = allocation;
  all.bytes += allocation->size;
  if (allocation->migrates()) all.migrating.push_back(allocation);
  return allocation;
}

Allocation in_storage(Device& device, MemoryKind kind, Sharing sharing, StorageKind storage_kind,
                      std::size_t size) {
  Storage storage = allocate_storage(device, storage_kind, size);
  Allocation allocation{device, kind, sharing, 0, size, storage.address};
  if (storage.buffer)
    allocation.storage = std::move(storage);
  else
    allocation.host_owner = std::move(storage.owner);
  return allocation;
}

} // namespace

Place find_place(const void* pointer) {
  const auto& all = support::never_destroyed<Allocations>().by_address;
  auto found = all.upper_bound(number(pointer));
  if (found == all.begin()) return {};
  const std::size_t offset = number(pointer) - (--found)->first;
  return offset < found->second->size ? Place{found->second, offset} : Place{};
}

std::uint64_t count_removals() { return support::never_destroyed<Allocations>().removals; }

AllocationPointer freeable_at(const void* pointer) {
  AllocationPointer found = find_place(pointer).allocation;
  require(found && found->start == pointer && !found->is_variable &&
          (found->kind == MemoryKind::Device || found->kind == MemoryKind::Managed));
  return found;
}

void require_managed(const void* pointer, std::size_t size) {
  const Place place = find_place(pointer);
  require(place.holds(size) && place.allocation->kind == MemoryKind::Managed);
}

AllocationPointer allocate_device(Device& device, std::size_t size, StorageKind storage) {
  if (storage == StorageKind::Device && exceeds_buffers(device, size))
    storage = StorageKind::Oversized;
  return remember(in_storage(device, MemoryKind::Device, Sharing::None, storage, size));
}

AllocationPointer adopt_storage(Device& device, Storage storage, std::size_t size) {
  std::byte* const start = storage.address;
  return remember({device, MemoryKind::Device, Sharing::None, 0, size, start, std::move(storage)});
}

AllocationPointer allocate_managed(Device& device, std::size_t size) {
  // CUDA's pages move at other times: it takes advice, and never moves a whole allocation.
  if (observer) observer->label_run("managed memory");
  const auto made = [&](Sharing sharing, StorageKind storage) {
    return in_storage(device, MemoryKind::Managed, sharing, storage, size);
  };
  if (const UnderHostPages found = test_host_pages(device); found != UnderHostPages::Unusable) {
    const bool is_apart = found == UnderHostPages::StaysApart;
    return remember(
        made(is_apart ? Sharing::Mirrored : Sharing::Coherent, StorageKind::ManagedSvm));
  }
  if (device.capabilities().fine_svm)
    return remember(made(Sharing::Coherent, StorageKind::FineSvm));
  if (device.capabilities().quirks.pages_memory)
    return remember(made(Sharing::Coherent, StorageKind::Paged));
  if (!device.capabilities().coarse_svm)
    return remember(made(Sharing::Mirrored, StorageKind::Pinned));

  Allocation allocation = made(Sharing::Mapped, StorageKind::CoarseSvm);
  check(enqueue_svm_map(device.service_queue(), allocation.start, size, CL_TRUE),
        "map managed memory");
  return remember(std::move(allocation));
}

AllocationPointer allocate_pinned(Device& device, std::size_t size, unsigned flags) {
  const Capabilities& capabilities = device.capabilities();
  const bool is_reached = capabilities.fine_svm || capabilities.quirks.reaches_pinned_memory;
  Allocation allocation =
      in_storage(device, MemoryKind::Pinned, is_reached ? Sharing::Coherent : Sharing::Mirrored,
                 capabilities.fine_svm ? StorageKind::FineSvm : StorageKind::Pinned, size);
  allocation.flags = flags;
  return remember(std::move(allocation));
}

void register_host(Device& device, void* start, std::size_t size, unsigned flags) {
  require(size <= UINTPTR_MAX - number(start));
  const auto& all = support::never_destroyed<Allocations>().by_address;
  const auto next = all.lower_bound(number(start));
  AllocationPointer known = find_place(start).allocation;
  if (!known && next != all.end() && next->first - number(start) < size) known = next->second;
  if (known) {
    throw Error(known->kind == MemoryKind::Registered ? cudaErrorHostMemoryAlreadyRegistered
                                                      : cudaErrorInvalidValue);
  }
  const Quirks& quirks = device.capabilities().quirks;
  std::shared_ptr<void> pin =
      quirks.reaches_pinned_memory ? pin_memory(device, size, start) : nullptr;
  const bool is_reached = quirks.reaches_host_memory || pin;
  remember({device,
            MemoryKind::Registered,
            is_reached ? Sharing::Coherent : Sharing::Mirrored,
            flags,
            size,
            static_cast<std::byte*>(start),
            {},
            std::move(pin)});
}

bool is_reached_from(const Device& device, const Allocation& allocation) {
  if (allocation.sharing == Sharing::None)
    return &allocation.device == &device && device.addressing() != Addressing::Buffers;
  if (allocation.sharing != Sharing::Coherent) return false;
  const Quirks& quirks = device.capabilities().quirks;
  return &allocation.device == &device || quirks.reaches_host_memory ||
         (allocation.is_paged() && quirks.pages_memory &&
          quirks.vendor == allocation.device.capabilities().quirks.vendor);
}

std::byte* device_address(const AllocationPointer& allocation) {
  if (allocation->sharing != Sharing::Mirrored) return allocation->start;
  if (!allocation->storage.buffer) {
    allocation->storage =
        allocate_storage(allocation->device, StorageKind::Device, allocation->size);
    support::never_destroyed<Allocations>().by_address[number(allocation->storage.address)] =
        allocation;
  }
  return allocation->storage.address;
}

void forget(const Allocation& allocation) {
  Allocations& all = support::never_destroyed<Allocations>();
  const std::uintptr_t start = number(allocation.start),
                       mirror = number(allocation.storage.address);
  if (allocation.migrates())
    std::erase_if(all.migrating, [&](const auto& each) { return each.get() == &allocation; });
  // Another thread may have freed it meanwhile, and its address may have been given out again.
  for (const std::uintptr_t address : {mirror, start})
    if (const auto at = all.by_address.find(address);
        at != all.by_address.end() && at->second.get() == &allocation) {
      if (address == start) all.bytes -= allocation.size;
      all.by_address.erase(at);
      ++all.removals;
    }
}

void forget_allocations(const Device& device) {
  const auto goes = [&](const AllocationPointer& allocation) {
    return &allocation->device == &device &&
           !(allocation->is_variable && allocation->kind == MemoryKind::Managed);
  };
  Allocations& all = support::never_destroyed<Allocations>();
  std::erase_if(all.migrating, goes);
  all.removals += std::erase_if(all.by_address, [&](const auto& entry) {
    if (!goes(entry.second)) return false;
    if (entry.first == number(entry.second->start)) all.bytes -= entry.second->size;
    return true;
  });
}

std::vector<AllocationPointer> allocations_between(std::uintptr_t first, std::uintptr_t last) {
  const auto& all = support::never_destroyed<Allocations>().by_address;
  auto at = all.upper_bound(first);
  if (at != all.begin() && first - std::prev(at)->first < std::prev(at)->second->size) --at;
  std::vector<AllocationPointer> found;
  for (; at != all.end() && at->first <= last; ++at) found.push_back(at->second);
  return found;
}

Extent allocated_extent() {
  const Allocations& all = support::never_destroyed<Allocations>();
  if (all.by_address.empty()) return {};
  const auto& [start, highest] = *all.by_address.rbegin();
  return {all.by_address.begin()->first, start + highest->size, all.bytes};
}

std::vector<AllocationPointer> migrating_allocations(const Device& device) {
  std::vector<AllocationPointer> found;
  for (const AllocationPointer& allocation : support::never_destroyed<Allocations>().migrating)
    if (&allocation->device == &device) found.push_back(allocation);
  return found;
}

bool any_is_shared() {
  return std::ranges::any_of(
      support::never_destroyed<Allocations>().by_address,
      [](const auto& entry) { return entry.second->sharing != Sharing::None; });
}

bool any_migrates() { return !support::never_destroyed<Allocations>().migrating.empty(); }

} // namespace cuport::runtime
