#include "reference/run/grid.h"

#include "reference/run/block.h"
#include "reference/run/cores.h"

#include <atomic>
#include <bit>
#include <cfenv>
#include <deque>
#include <list>
#include <mutex>
#include <numeric>
#include <thread>

namespace cuport::reference {
namespace {

// Shorter launches stay on one core.
constexpr double kSecondsAlone = 0.01;
// As many as the reference's device says that it can hold, and as many again.
constexpr std::size_t kMostResidentThreads = 32768, kMostResidentBlocks = 512;
constexpr unsigned kIdleRoundsBeforeNextBlock = 4;

// Whatever the host code has chosen, a GPU rounds to the nearest.
class FloatingPointMode {
public:
  FloatingPointMode() {
    std::fegetenv(&earlier_);
    std::fesetenv(FE_DFL_ENV);
  }
  FloatingPointMode(const FloatingPointMode&) = delete;
  FloatingPointMode& operator=(const FloatingPointMode&) = delete;
  ~FloatingPointMode() { std::fesetenv(&earlier_); }

private:
  std::fenv_t earlier_;
};

// What the cores share: the blocks that are left, and how the launch has ended.
class Grid {
public:
  Grid(const Launch& launch, const Schedule& schedule)
      : launch(launch), schedule(schedule),
        count_(std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2]),
        stride_(count_ / 8 * 5 + 2) {
    while (std::gcd(stride_, count_) != 1) ++stride_;
  }

  std::optional<Triple> next_block() {
    std::uint64_t number = taken_++;
    if (number >= count_) return std::nullopt;
    if (schedule.order == Order::Reverse) number = count_ - 1 - number;
    if (schedule.order == Order::Interleaved)
      number = (static_cast<__uint128_t>(number) * stride_ + count_ / 2) % count_;
    const auto [width, height, depth] = launch.grid;
    return Triple{static_cast<std::uint32_t>(number % width),
                  static_cast<std::uint32_t>(number / width % height),
                  static_cast<std::uint32_t>(number / width / height)};
  }
  std::uint64_t blocks_left() const { return count_ - std::min<std::uint64_t>(taken_, count_); }

  void add(const Outcome& part) {
    const std::lock_guard lock(mutex_);
    const double seconds = std::max(outcome_.seconds, part.seconds);
    if (outcome_.ending == Ending::Finished) outcome_ = part;
    outcome_.seconds = seconds;
    if (part.ending != Ending::Finished) taken_ = count_;
  }
  const Outcome& outcome() const { return outcome_; }

  const Launch& launch;
  const Schedule& schedule;

private:
  std::uint64_t count_, stride_;
  std::atomic<std::uint64_t> taken_ = 0;
  std::mutex mutex_;
  Outcome outcome_;
};

// One core's part of a launch. It holds one block at a time, unless blocks are to be interleaved or
// those that it holds wait for others.
class Core {
public:
  Core(Grid& grid, Workspace& workspace) : grid_(grid), workspace_(workspace) {
    const cuport_abi::Kernel& kernel = *grid.launch.kernel;
    workspace.prepare(kernel.private_bytes, kernel.traits & cuport_abi::kRecursive);
  }

  // Takes no more blocks once that time has passed. Zero for no limit.
  void run(double seconds) {
    const FloatingPointMode mode;
    Outcome outcome = sigsetjmp(escape_.landing, 0) == 0 ? run_blocks(seconds) : interrupted();
    outcome.seconds = thread_seconds() - start_;
    grid_.add(outcome);
  }

private:
  Outcome run_blocks(double seconds) {
    const std::size_t usual = grid_.schedule.order == Order::Interleaved ? 2 : 1;
    bool is_long = false;
    for (std::uint64_t round = 1;; ++round) {
      // Reading the clock takes as long as a small block.
      if (seconds > 0 && std::has_single_bit(round) && thread_seconds() - start_ > seconds)
        is_long = true;
      const Observer* observer = grid_.schedule.observer;
      if (observer && observer->has_stopped && observer->ends_launch)
        return {Ending::TooLong, "its observer has given up"};
      takes_blocks_ = !is_long || (observer && !observer->has_stopped);
      while (resident_.size() < usual && admit()) continue;
      if (resident_.empty()) return {};
      bool has_progressed = false;
      for (auto next = resident_.begin(); next != resident_.end();) {
        const auto block = next++;
        running_ = &*block;
        const Block::State state = block->run();
        if (state == Block::State::Deadlocked)
          return {Ending::Deadlock, block->describe_deadlock()};
        if (state == Block::State::Ended) spare_.splice(spare_.begin(), resident_, block);
        has_progressed |= state != Block::State::Spinning;
      }
      if (has_progressed)
        idle_rounds_ = 0;
      else if (!keeps_waiting())
        return {Ending::Deadlock, "threads of " + resident_.front().name() +
                                      " keep reading memory that no other thread changes"};
    }
  }

  bool admit() {
    const std::optional<Triple> index = takes_blocks_ ? grid_.next_block() : std::nullopt;
    if (!index) return false;
    if (spare_.empty()) spare_.emplace_back(grid_.launch, grid_.schedule, workspace_, escape_);
    resident_.splice(resident_.end(), spare_, spare_.begin());
    resident_.back().start(*index);
    return true;
  }

  bool keeps_waiting() {
    if (idle_rounds_++ == 0) idle_since_ = thread_seconds();
    const auto [width, height, depth] = grid_.launch.block;
    const std::size_t most =
        std::min(kMostResidentBlocks, kMostResidentThreads / (std::size_t{width} * height * depth));
    // Each round runs them all, so admitting one at a time would take quadratic time.
    if (idle_rounds_ % kIdleRoundsBeforeNextBlock == 0)
      for (std::size_t wanted = std::min(2 * resident_.size(), most); resident_.size() < wanted;)
        if (!admit()) break;
    return thread_seconds() - idle_since_ < grid_.schedule.patience_seconds;
  }

  Outcome interrupted() const {
    if (escape_.signal == kTimeIsUp) return {Ending::TooLong, "it ran for too long"};
    return {Ending::BadAddress, running_->name_running(), escape_.address};
  }

  Grid& grid_;
  Workspace& workspace_;
  Escape escape_{grid_.schedule.most_seconds};
  double start_ = thread_seconds(), idle_since_ = 0;
  unsigned idle_rounds_ = 0;
  bool takes_blocks_ = true;
  std::list<Block> resident_, spare_;
  Block* volatile running_ = nullptr;
};

void share_among_cores(Grid& grid, std::deque<Workspace>& workspaces, std::size_t cores) {
  if (workspaces.size() < cores) workspaces.resize(cores);
  std::atomic<bool> lacks_memory = false;
  const auto work = [&](std::size_t core) {
    try {
      Core(grid, workspaces[core]).run(0);
    } catch (const std::bad_alloc&) {
      lacks_memory = true;
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t core = 1; core < cores; ++core) helpers.emplace_back(work, core);
    work(0);
  }
  if (lacks_memory) throw std::bad_alloc();
}

} // namespace

Outcome run(const Launch& launch, const Schedule& schedule) {
  static auto& workspaces = *new std::deque<Workspace>(1); // Launches may come during exit.
  static const unsigned cores = core_count();
  // The order of atomic operations would then be left to chance.
  const bool may_share = cores > 1 && !(launch.kernel->traits & cuport_abi::kCommunicates);
  Grid grid(launch, schedule);
  Core(grid, workspaces[0]).run(may_share ? kSecondsAlone : 0);
  if (const std::uint64_t left = grid.blocks_left(); left > 0)
    share_among_cores(grid, workspaces, std::min<std::uint64_t>(cores, left));
  return grid.outcome();
}

} // namespace cuport::reference
