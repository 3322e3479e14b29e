// Keeps building out of the time between events.
//
// A kernel is built at its first launch, often between the two events that time it. Markers find
// the moment when the whole device ran out of work and the moment when it got more. Only that span
// is left out, so work that overlaps a build still counts in full. If other threads give the device
// work meanwhile, the span is left out in the builder's stream alone, and only if that got none.
#pragma once

#include "runtime_shim/queue/moment.h"

namespace cuport::runtime {

class BuildPauses {
public:
  // Builds cost no markers until the program records a timed event.
  void start_watching() { is_watching_ = true; }

  // The nanoseconds of pauses between two times of the device's clock, for that queue's events.
  std::uint64_t between(std::uint64_t from, std::uint64_t to, std::uint64_t queue);

private:
  friend class BuildPause;

  struct Pending {
    std::vector<Moment> drained;
    Moment resumed;
    std::uint64_t only_queue = 0; // Its number, or 0 for all.
  };
  struct Span {
    std::uint64_t from, to, only_queue;
  };

  void measure_ended();

  bool is_watching_ = false;

  std::vector<Pending> pending_;
  std::vector<Span> spans_;
};

// A pause that lasts for a scope. A thread's pauses may nest.
class BuildPause {
public:
  explicit BuildPause(Queue& queue);
  BuildPause(const BuildPause&) = delete;
  BuildPause& operator=(const BuildPause&) = delete;
  ~BuildPause();

  // The pause then lasts until that starts: some drivers only finish building then. A command on
  // a plain queue has no time, so there it ends now.
  void last_until(ClEvent first_command);

private:
  Queue& queue_;
  std::uint64_t work_before_ = work_count();
  BuildPauses::Pending pause_;
};

} // namespace cuport::runtime
