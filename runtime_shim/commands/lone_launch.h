// Programs time a short kernel by an event on each side of it. On NVIDIA each of those takes as
// long as a launch, so the time between them would be up to several times CUDA's. The launch's own
// event does not have that fault, but triples the launch's cost. So a kernel gets one only while
// the program keeps reading the time of its single launches.
#pragma once

#include "runtime_shim/kernels/loaded_kernel.h"
#include "runtime_shim/queue/queue.h"

#include <chrono>

namespace cuport::runtime {

// All that the device was given between two timed events.
struct LoneLaunch {
  std::uint64_t start = 0; // The number of the first event's record.
  const LoadedKernel* kernel = nullptr;
  ClEvent event;                   // If it has one.
  std::chrono::nanoseconds host{}; // What the program spent between the three calls.
};

class LoneLaunches {
public:
  // Around a timed event's record. The first gives no kernel unless it follows a lone launch, and
  // the second gives the record's number.
  LoneLaunch before_record(const Queue& queue);
  std::uint64_t after_record(const Queue& queue);

  bool is_open() const { return open_.start != 0; } // The next launch may be a lone one.
  // Around a launch. The first says whether it should have an event.
  bool before_launch(const LoadedKernel& kernel, const Queue& queue);
  void after_launch(ClEvent event);

  // What to tell the program, if its two events are `between` nanoseconds apart.
  std::uint64_t read(const LoneLaunch& launch, std::uint64_t between);

private:
  using Clock = std::chrono::steady_clock;

  bool follows_last_call(const Queue& queue) const;
  void note_call();

  std::set<const LoadedKernel*> timed_alone_;
  std::uint64_t records_ = 0;
  LoneLaunch open_; // It has a start until something else comes between.
  std::uint64_t queue_ = 0, work_ = 0;
  Clock::time_point last_call_;
};

} // namespace cuport::runtime
