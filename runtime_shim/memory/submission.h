// One piece of work in a stream: the scope in which its commands are enqueued.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

class Submission {
public:
  explicit Submission(Stream& stream) : stream_(stream) { stream.begin_work(); }
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  // Kernels will reach the allocation. Returns the address at which they find it.
  std::byte* use_on_device(const AllocationPointer& allocation, bool writes);
  // A copy or a fill will use the allocation, on the side whose turn it is.
  void use_in_place(const AllocationPointer& allocation, bool writes);

  // A kernel may wait for the host to store to the allocations named so far.
  void may_poll();

  void skip_flush() { needs_flush_ = false; }

private:
  Stream& stream_;
  bool needs_flush_ = true;
  std::vector<AllocationPointer> taking_turns_;
};

} // namespace cuport::runtime
