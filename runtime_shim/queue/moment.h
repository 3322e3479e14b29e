// A point in a stream's order, which the host and other streams can wait for, and which may have a
// time.
//
// It is a marker, or else a reading of the device's clock by a kernel (see stamp.h). That has no
// event, which would cost half as much again as the kernel. It has ended when its value is there.
#pragma once

#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

class Moment {
public:
  Moment() = default;
  explicit Moment(ClEvent event, cl_profiling_info edge = CL_PROFILING_COMMAND_END)
      : event_(std::move(event)), edge_(edge) {}
  // After the stream's work so far.
  static Moment timed(Queue& queue);

  explicit operator bool() const { return event_ || reading_; }
  // It has also ended if the device has failed.
  bool has_ended() const;
  // In nanoseconds of the device's clock, or 0 if the driver has none.
  std::uint64_t time() const { return reading_ ? *reading_ : time_of(event_, edge_); }

  // `device` is the one that it belongs to. The first gives the lock up.
  void wait(Device& device) const;
  void hold_up(Queue& queue, const Device& device) const;

private:
  ClEvent event_;
  cl_profiling_info edge_ = CL_PROFILING_COMMAND_END;

  ClockReading reading_;
  std::weak_ptr<Queue> queue_;
  std::uint64_t position_ = 0;
};

} // namespace cuport::runtime
