// Keeps building out of the time between events.
//
// A kernel is built at its first launch, often between the two events that time it. Markers find
// the moment when the whole device ran out of work and the moment when it got more. Only that span
// is left out, so work that overlaps a build still counts in full.
#pragma once

#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

class BuildPauses {
public:
  // Builds cost no markers until the program records a timed event.
  void start_watching() { is_watching_ = true; }

  // Pairs may nest.
  void begin(Stream& stream);
  // With a command, the pause lasts until that starts: some drivers only finish building then.
  void end(Stream& stream, ClEvent first_command) noexcept;

  // The nanoseconds of pauses between two times of the device's clock.
  std::uint64_t between(std::uint64_t from, std::uint64_t to);

private:
  struct Pending {
    std::vector<ClEvent> drained;
    ClEvent resumed;
    cl_profiling_info moment = CL_PROFILING_COMMAND_END;
  };
  struct Span {
    std::uint64_t from, to;
  };

  void measure_ended();

  bool is_watching_ = false;
  unsigned depth_ = 0;
  Pending open_;
  std::vector<Pending> pending_;
  std::vector<Span> spans_;
};

// A pause that lasts for a scope.
class BuildPause {
public:
  explicit BuildPause(Stream& stream) : stream_(stream) { pauses().begin(stream); }
  BuildPause(const BuildPause&) = delete;
  BuildPause& operator=(const BuildPause&) = delete;
  ~BuildPause() { pauses().end(stream_, std::move(first_command_)); }

  void last_until(ClEvent first_command) { first_command_ = std::move(first_command); }

private:
  BuildPauses& pauses() const { return stream_.device().state<BuildPauses>(); }

  Stream& stream_;
  ClEvent first_command_;
};

// In nanoseconds of the device's clock, or 0 if the driver has none for this command.
std::uint64_t time_of(const ClEvent& event, cl_profiling_info moment = CL_PROFILING_COMMAND_END);

} // namespace cuport::runtime
