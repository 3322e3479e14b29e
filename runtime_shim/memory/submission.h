// One piece of work in a stream: the scope in which its commands are enqueued.
#pragma once

#include "runtime_shim/memory/migration.h"

#include <optional>

namespace cuport::runtime {

class Submission {
public:
  explicit Submission(Queue& queue) : queue_(queue) { queue.begin_work(); }
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  // Kernels will reach the allocation. Returns the address at which they find it.
  std::byte* use_on_device(const AllocationPointer& allocation, bool writes);
  // A copy or a fill will use the allocation, on the side that owns it.
  void use_in_place(const AllocationPointer& allocation, bool writes);

  // A kernel may wait for the host to store to the allocations named so far.
  void may_poll() { may_wait_ = any_migrates(); }

  void skip_flush() { needs_flush_ = false; }
  void has_only_kernels() {
    needs_flush_ = !queue_.device().capabilities().quirks.starts_unflushed;
  }

private:
  void lock_migration();
  void note_migrating(const AllocationPointer& allocation, bool writes);

  Queue& queue_;
  bool needs_flush_ = true, may_wait_ = false;
  std::vector<AllocationPointer> migrating_;
  std::optional<MigrationLock> migration_lock_;
};

} // namespace cuport::runtime
