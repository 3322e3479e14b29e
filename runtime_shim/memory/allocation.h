// The allocations that a program holds, and which of them an address lies in.
#pragma once

#include "runtime_shim/memory/storage.h"

#include <memory>
#include <vector>

namespace cuport::runtime {

class Stream;
class Twin;

enum class MemoryKind : std::uint8_t { Device, Managed, Pinned, Registered };

// How the host and kernels come to see the same contents.
enum class Sharing : std::uint8_t {
  None,     // The host never looks.
  Coherent, // Both use one memory.
  Mapped,   // They take turns on coarse SVM, which has one address.
  Mirrored, // They take turns, and the device has a copy at an address of its own.
};

// Whose turn it is on Mapped or Mirrored memory. turns.h keeps it.
struct Turn {
  struct Use {
    const Stream* stream;
    ClEvent first, last;
  };

  bool is_devices = false;
  bool device_wrote = false;
  ClEvent handover;               // The command that began the turn.
  bool is_awaited_widely = false; // It ended the device's turn for other streams too.
  std::shared_ptr<Twin> twin;     // During the device's turn, unless both use one memory.
  bool may_miss_writes = false;   // Some work would not have seen a write of the host's.
  bool is_polled = false;         // By a kernel that may wait for the host.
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
  Turn turn;

  bool takes_turns() const { return sharing == Sharing::Mapped || sharing == Sharing::Mirrored; }
  // It belongs on the device, but only kernels can name it there.
  bool is_paged() const {
    return (kind == MemoryKind::Device || kind == MemoryKind::Managed) && !takes_turns() &&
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

// Knows the addresses of mirrors too.
Place find_place(const void* pointer);

// These throw cudaErrorInvalidValue.
AllocationPointer freeable_at(const void* pointer); // What cudaFree may be given.
void require_managed(const void* pointer, std::size_t size);

// `size` is not zero. These throw cudaErrorMemoryAllocation.
AllocationPointer allocate_device(Device& device, std::size_t size,
                                  StorageKind storage = StorageKind::Device);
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

// The device's allocations that take turns.
std::vector<AllocationPointer> shared_allocations(const Device& device);
bool any_takes_turns();
bool any_is_shared(); // With the host.

} // namespace cuport::runtime
