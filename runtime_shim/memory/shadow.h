// A second copy of a mirror in the device's memory, by which a kernel finds the parts that other
// kernels have changed. Only those then have to cross the bus.
#pragma once

#include "runtime_shim/memory/snapshot.h"
#include "runtime_shim/memory/storage.h"

namespace cuport::runtime {

class Shadow {
public:
  // Null if the mirror is too small to gain by one, or if the device has little memory left.
  static std::shared_ptr<Shadow> make(Device& device, std::size_t bytes);

  // The host has changed these parts of the mirror, or has fetched them by itself.
  void distrust(const Parts& parts);
  void distrust_all() { distrusted_.assign(distrusted_.size(), true); }

  // The parts that may differ from what the host last saw. No work may be using the mirror. The
  // first call builds, and so gives the lock up.
  Parts find_changes(const Storage& mirror);

  Shadow(Device& device, std::size_t bytes); // Throws cudaErrorMemoryAllocation.

private:
  Device& device_;
  std::size_t bytes_;
  Parts distrusted_;
  Storage copy_; // A byte for each part follows the copy.
};

} // namespace cuport::runtime
