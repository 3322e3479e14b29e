#include "verify/cpu/watch.h"

#include "verify/cpu/isolation.h"
#include "verify/cpu/race_finder.h"

#include <cuport/log_format.h>

namespace cuport::reference {
namespace {

// An access that is watched takes some 30 ns. A kernel that has shown nothing in its allowance gets
// less for each later launch.
constexpr std::uint64_t kAccessesInLaunch = 1 << 24, kAllowance = 1 << 25, kAccessesLater = 1 << 20;

struct History {
  std::uint64_t launches = 0, accesses = 0;
  bool needs_lockstep = false, has_contests = false;
};

History& history_of(const Launch& launch) {
  static auto& histories = *new std::map<const cuport_abi::Kernel*, History>;
  return histories[launch.kernel];
}

// Keeps the lanes in step for as long as a RaceFinder did.
class LockstepObserver : public Observer {
public:
  explicit LockstepObserver(std::uint64_t accesses) : left_(accesses) {}

  std::uint32_t begin_block(std::uint32_t /*block_size*/) override { return 0; }
  void see(const Access& /*access*/) override { has_stopped = left_-- == 0; }
  void pass_barrier(const Accessor& /*block*/) override {}
  bool wants_lockstep() const override { return !has_stopped; }

private:
  std::uint64_t left_;
};

} // namespace

Outcome WatchedLaunch::run(Schedule schedule, bool must_be_watched) {
  using recording::Coverage;
  History& history = history_of(launch_);
  schedule.in_step = history.needs_lockstep;
  if (!std::has_single_bit(++history.launches) && !must_be_watched)
    return reference::run(launch_, schedule);

  RaceFinder finder(history.accesses < kAllowance || history.has_contests ? kAccessesInLaunch
                                                                          : kAccessesLater);
  schedule.observer = &finder;
  const Outcome outcome = reference::run(launch_, schedule);
  if (outcome.ending != Ending::Finished) return outcome;
  findings_.races = finder.races();
  has_fixed_result_ = !finder.has_contests() && !finder.needs_lockstep() &&
                      (launch_.kernel->traits & cuport_abi::kCommunicates) == 0;
  findings_.coverage = finder.has_stopped  ? Coverage::Part
                       : has_fixed_result_ ? Coverage::Independent
                                           : Coverage::Whole;
  accesses_ = finder.access_count();
  has_contests_ = finder.has_contests() && !finder.has_stopped;
  history.accesses += accesses_;
  history.needs_lockstep |= finder.needs_lockstep();
  history.has_contests |= has_contests_;
  return outcome;
}

Outcome WatchedLaunch::run_again(Schedule schedule) const {
  LockstepObserver lockstep(findings_.coverage == recording::Coverage::Part ? accesses_
                                                                            : ~std::uint64_t{0});
  schedule.in_step = history_of(launch_).needs_lockstep;
  if (schedule.order == Order::Forward && !schedule.observer && !has_fixed_result_)
    schedule.observer = &lockstep;
  return reference::run(launch_, schedule);
}

void WatchedLaunch::find_candidates(Schedule schedule,
                                    const std::vector<recording::Allocation>& allocations,
                                    const std::function<std::uint64_t(std::uint64_t)>& recorded) {
  // More threads get to store, since none is told that it comes too late.
  Isolation isolation(4 * accesses_ + 10'000, [&](std::uint64_t used) {
    const std::uint64_t address = recorded(used);
    const auto next =
        std::ranges::upper_bound(allocations, address, {}, &recording::Allocation::address);
    return next != allocations.begin() && address - next[-1].address < next[-1].size;
  });
  CuportLogHeader no_room = {};
  schedule.log = reinterpret_cast<std::byte*>(&no_room);
  schedule.observer = &isolation;
  if (run_again(schedule).ending != Ending::Finished || isolation.has_stopped) return;
  findings_.candidates = isolation.candidates();
  for (recording::Candidate& candidate : findings_.candidates) {
    candidate.address = recorded(candidate.address);
    candidate.bits = recorded(candidate.bits);
  }
  std::ranges::sort(findings_.candidates);
}

} // namespace cuport::reference
