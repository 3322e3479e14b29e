#include "runtime_shim/commands/lone_launch.h"

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

using namespace std::chrono_literals;

// Beyond this, the cost of the events is lost in the kernel's time.
constexpr std::chrono::nanoseconds kLongestLaunch = 200us;
// The host's time after a launch may overlap the kernel, so only a little may be added to it.
constexpr std::chrono::nanoseconds kMostHostTime = 2us;

// Its own event would leave out the work that such a launch brings with it.
bool is_one_command(const LoadedKernel& kernel) {
  const auto takes_image = [](const module::Form& form) {
    return takes(form, module::ParameterKind::Image);
  };
  return !kernel.launches_kernels && !any_migrates() &&
         std::ranges::none_of(kernel.kernel().forms, takes_image);
}

} // namespace

bool LoneLaunches::follows_last_call(const Queue& queue) const {
  return open_.start != 0 && queue.number() == queue_ && work_count() == work_;
}

void LoneLaunches::note_call() {
  work_ = work_count();
  last_call_ = Clock::now();
}

LoneLaunch LoneLaunches::before_record(const Queue& queue) {
  const bool follows = follows_last_call(queue);
  LoneLaunch launch = std::exchange(open_, {});
  launch.host += Clock::now() - last_call_;
  if (follows && launch.host <= kMostHostTime) return launch;
  timed_alone_.erase(launch.kernel);
  return {};
}

std::uint64_t LoneLaunches::after_record(const Queue& queue) {
  ++records_;
  if (queue.device().addressing() == Addressing::BufferAddresses) open_ = {records_};
  queue_ = queue.number();
  note_call();
  return records_;
}

bool LoneLaunches::before_launch(const LoadedKernel& kernel, const Queue& queue) {
  if (open_.start == 0) return false;
  if (open_.kernel || !follows_last_call(queue) || !is_one_command(kernel)) {
    timed_alone_.erase(std::exchange(open_, {}).kernel);
    return false;
  }
  open_.kernel = &kernel;
  open_.host = Clock::now() - last_call_;
  return timed_alone_.contains(&kernel);
}

void LoneLaunches::after_launch(ClEvent event) {
  if (!open_.kernel) return;
  // A build gives the lock up, and other threads may then give the device work too.
  constexpr std::uint64_t kOwnSteps = 2; // The launch's beginning and its end.
  if (work_count() != work_ + kOwnSteps) {
    open_ = {};
    return;
  }
  open_.event = std::move(event);
  note_call();
}

std::uint64_t LoneLaunches::read(const LoneLaunch& launch, std::uint64_t between) {
  if (launch.event) {
    const std::uint64_t start = time_of(launch.event, CL_PROFILING_COMMAND_START);
    const std::uint64_t end = time_of(launch.event);
    if (start != 0 && start < end) between = std::min(between, end - start + launch.host.count());
  }
  if (std::chrono::nanoseconds(between) <= kLongestLaunch)
    timed_alone_.insert(launch.kernel);
  else
    timed_alone_.erase(launch.kernel);
  return between;
}

} // namespace cuport::runtime
