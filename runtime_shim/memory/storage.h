// Memory from the driver, with an address and a buffer for the same bytes.
//
// Small requests are cut from slabs: asking a driver is slow, and a kernel that loads pointers must
// be told of every piece of SVM.
#pragma once

#include "runtime_shim/queue/svm.h"

#include <cstddef>
#include <memory>

namespace cuport::runtime {

constexpr std::size_t kAllocationAlignment = 512; // CUDA promises 256, and gives this.

struct Storage {
  std::byte* address = nullptr;
  BufferRef buffer;
  std::size_t offset = 0;      // Of `address` in `buffer`.
  std::shared_ptr<void> owner; // Frees it. The device must have finished with it by then.
};

enum class StorageKind : std::uint8_t {
  Device,
  WholeBuffer, // Device memory at offset 0, to be passed to kernels as a buffer.
  FineSvm,
  CoarseSvm,  // Shares no slab, so it can be mapped alone.
  ManagedSvm, // See managed_svm.h.
  // The rest have no buffer.
  Pinned,    // A host address that is fast to copy from.
  Paged,     // See paged_memory.h.
  Oversized, // A CPU's device memory, beyond the size of the driver's buffers.
};

// Throws cudaErrorMemoryAllocation.
Storage allocate_storage(Device& device, StorageKind kind, std::size_t bytes);

bool exceeds_buffers(const Device& device, std::size_t bytes); // And so must be Oversized.

// From 2 GiB into a buffer on, NVIDIA's driver fills and copies at the wrong place, with no error.
// Only its plain reads and writes get such an offset right.
inline bool is_far(const Device& device, std::size_t offset) {
  return device.addressing() == Addressing::BufferAddresses && offset > INT32_MAX;
}

// Making a buffer and reading its address takes longer than clearing one, so a few freed ones are
// kept for requests of the same size. Any other request for a buffer releases them.
void keep_for_reuse(Device& device, Storage storage, std::size_t bytes);
void release_kept_storage(Device& device);

void release_spare_slabs(Device& device);

// Of the device's own memory.
std::uint64_t bytes_in_use(const Device& device);

} // namespace cuport::runtime
