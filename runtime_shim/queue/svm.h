// The shared virtual memory that the shim holds on a device.
//
// Commands name a block of SVM through a buffer that is laid over it. Where releasing that buffer
// would copy the block to the host, the block is *bare*: commands name it by its address, and it
// gets a buffer only if a library or an image needs one. Such a block is then kept for reuse when
// the program frees it, until the device runs short of memory.
#pragma once

#include "runtime_shim/device/device.h"
#include "runtime_shim/queue/buffer_ref.h"

#include <cstddef>

namespace cuport::runtime {

enum class SvmKind : std::uint8_t {
  Coarse,
  Fine,
  UnderHostPages, // Coarse, with host_pages.h over it.
};

struct Svm {
  std::shared_ptr<void> memory; // The device must have finished with it when this goes.
  BufferRef buffer;
};

// Throws cudaErrorMemoryAllocation.
Svm allocate_svm(Device& device, SvmKind kind, std::size_t bytes);

// Gives the driver the freed bare blocks that have no buffer, and that no waiting command lists.
void release_freed_svm(Device& device);
std::uint64_t freed_svm_bytes(const Device& device); // Those of the device's memory that are left.

} // namespace cuport::runtime
