// The allocations that a program holds, and which of them an address lies in.
#pragma once

#include "runtime_shim/memory/storage.h"

#include <map>
#include <memory>
#include <vector>

namespace cuport::runtime {

class GraphMemory;
class Pool;
class Queue;
class Shadow;
class Snapshot;

enum class MemoryKind : std::uint8_t { Device, Managed, Pinned, Registered };

// How the host and kernels come to see the same contents.
enum class Sharing : std::uint8_t {
  None,     // The host never looks.
  Coherent, // Both use one memory.
  Mapped,   // It migrates as coarse SVM, which has one address.
  Mirrored, // It migrates, and the device has a copy, most often at an address of its own.
};

// Which side owns Mapped or Mirrored memory. migration.h keeps it.
struct Ownership {
  struct Use {
    const Queue* queue;
    ClEvent first, last;
  };

  bool device_owns = false;
  bool device_wrote = false;
  ClEvent handover;                   // The command that gave it to its owner.
  bool is_awaited_widely = false;     // It took the memory from other streams too.
  std::shared_ptr<Snapshot> snapshot; // While the device owns it, unless both use one memory.
  std::shared_ptr<Snapshot> mirrored; // While the host owns it: what the device's copy still holds.
  bool may_miss_writes = false;       // Some work would not have seen a write of the host's.
  bool was_idle = false;
  std::vector<Use> uses; // Since the handover.
};

struct Allocation {
  Device& device;
  MemoryKind kind;
  Sharing sharing = Sharing::None;
  unsigned flags = 0;
  std::size_t size = 0;
  std::byte* start = nullptr; // The address that the program was given.
  // What commands use. Coherent memory may have none, and a mirror is made on first use.
  Storage storage;
  std::shared_ptr<void> host_owner;
  bool is_variable = false;
  bool is_exposed = false; // A variable whose address the program may have.
  std::uint64_t copies_received = 0;
  Ownership ownership;
  bool has_come_back = false;     // With a kernel's results.
  std::shared_ptr<Shadow> shadow; // Of a mirror that keeps doing so.
  std::shared_ptr<Pool> pool;     // Which gave it, out of storage of `pooled_bytes`.
  std::size_t pooled_bytes = 0;
  GraphMemory* graph_memory = nullptr; // While a graph holds its node.

  bool migrates() const { return sharing == Sharing::Mapped || sharing == Sharing::Mirrored; }
  // It belongs on the device, but only kernels can name it there.
  bool is_paged() const {
    return (kind == MemoryKind::Device || kind == MemoryKind::Managed) && !migrates() &&
           !storage.buffer;
  }
};

using AllocationPointer = std::shared_ptr<Allocation>;

struct Place {
  AllocationPointer allocation; // Null if the address lies in none.
  std::size_t offset = 0;

  bool holds(std::size_t bytes) const { return allocation && bytes <= allocation->size - offset; }
  explicit operator bool() const { return allocation != nullptr; }
};

// Where a box starts, and the bytes from one row and one slice to the next.
struct Strided {
  const void* start = nullptr;
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;
};

// Knows the addresses of mirrors too.
Place find_place(const void* pointer);
// While this stays the same, a place that was found is still right.
std::uint64_t count_removals();

// These throw cudaErrorInvalidValue.
AllocationPointer freeable_at(const void* pointer); // What cudaFree may be given.
void require_managed(const void* pointer, std::size_t size);

// `size` is not zero. These throw cudaErrorMemoryAllocation.
AllocationPointer allocate_device(Device& device, std::size_t size,
                                  StorageKind storage = StorageKind::Device);
AllocationPointer adopt_storage(Device& device, Storage storage, std::size_t size);
AllocationPointer allocate_managed(Device& device, std::size_t size);
AllocationPointer allocate_pinned(Device& device, std::size_t size, unsigned flags);
void register_host(Device& device, void* start, std::size_t size, unsigned flags);

// Whether the device's kernels find the allocation at the address that the program was given.
bool is_reached_from(const Device& device, const Allocation& allocation);

// Where kernels find the allocation. Makes its mirror if it needs one.
std::byte* device_address(const AllocationPointer& allocation);

// Ends the program's hold on it. The memory goes with the last pointer.
void forget(const Allocation& allocation);
// Managed variables stay: host code may hold their addresses.
void forget_allocations(const Device& device);

// Those of all devices that hold an address from `first` to `last`. One with a mirror may come
// twice.
std::vector<AllocationPointer> allocations_between(std::uintptr_t first, std::uintptr_t last);

// Of all allocations together.
struct Extent {
  std::uintptr_t lowest = 0, highest = 0;
  std::size_t bytes = 0;
};
Extent allocated_extent();

// The device's allocations that migrate.
std::vector<AllocationPointer> migrating_allocations(const Device& device);
bool any_migrates();
bool any_is_shared(); // With the host.

} // namespace cuport::runtime
