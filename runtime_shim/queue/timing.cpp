#include "runtime_shim/queue/timing.h"

#include "runtime_shim/include/cuport/tools/timing_log.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/environment.h"
#include "support/never_destroyed.h"
#include "support/shared_library.h"

#include <chrono>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

namespace cuport::runtime {
namespace {

using namespace timing;
using Clock = std::chrono::steady_clock;

struct OpenScope {
  Total* total = nullptr;
  bool is_routine = false;
  std::optional<std::uint64_t> expected_shape;
  bool has_built = false;
  Clock::time_point build_start;
};
thread_local OpenScope scope;

struct Command {
  ClEvent event;
  Total* total;
  bool is_launch, follows_build;
  std::uint64_t shape;
};

// It has a mutex of its own, because blocking copies are enqueued without the runtime's lock.
class Timer {
public:
  Timer() {
    append_to_log(path_, kBegin);
    std::atexit([] { support::never_destroyed<Timer>().finish(); });
  }

  Total& total(Kind kind, std::string_view symbol = "") {
    return totals_[{kind, std::string(symbol)}];
  }
  void fail(std::string problem) { problem_ = std::move(problem); }

  void add(Command command) {
    constexpr std::size_t kBatch = 1024;
    pending_.push_back(std::move(command));
    if (pending_.size() % kBatch == 0) collect_ended();
  }

  std::mutex mutex;

private:
  void collect_ended() {
    for (; !pending_.empty() && has_ended(pending_.front().event); pending_.pop_front())
      collect(pending_.front());
  }

  void collect(const Command& command) {
    if (failure_of(command.event) != CL_SUCCESS) return fail("a command failed on the device");
    const std::uint64_t start = time_of(command.event, CL_PROFILING_COMMAND_START);
    const std::uint64_t end = time_of(command.event);
    Total& total = *command.total;
    if (start == 0 || end < start) {
      if (command.is_launch) fail("the OpenCL driver gives no times for kernels");
      total.labels.insert("the driver gave no time for some commands");
      return;
    }
    total.nanoseconds += end - start;
    total.calls += command.is_launch ? 1 : 0;
    total.shapes += command.shape;
    // Some drivers go on building after a command is ready to start.
    const std::uint64_t ready =
        std::max(last_end_, time_of(command.event, CL_PROFILING_COMMAND_QUEUED));
    if (command.follows_build && ready != 0 && ready < start)
      total.build_nanoseconds += start - ready;
    last_end_ = end;
  }

  void finish() {
    if (getpid() != process_) return;
    const std::lock_guard guard(mutex);
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(10);
    for (collect_ended(); !pending_.empty() && Clock::now() < deadline; collect_ended())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    if (!pending_.empty()) fail("the program exits while the device still has work");
    append_to_log(path_, lines_of(totals_) +
                             (problem_.empty() ? "" : "problem\t" + problem_ + '\n') + "end\n");
  }

  const std::string path_ = support::variable(kLogVariable);
  const pid_t process_ = getpid();
  Totals totals_;
  std::deque<Command> pending_;
  std::uint64_t last_end_ = 0;
  std::string problem_;
};

template <class Action> void with_timer(const Action& action) {
  Timer& timer = support::never_destroyed<Timer>();
  const std::lock_guard guard(timer.mutex);
  action(timer);
}

class TimingObserver final : public Observer {
public:
  bool open(Of what, std::string_view symbol) override {
    if (scope.total) return false;
    with_timer([&](Timer& timer) {
      scope.is_routine = what == Of::Routine;
      scope.total = &timer.total(scope.is_routine ? Kind::Routine : Kind::Kernel, symbol);
      scope.total->calls += scope.is_routine ? 1 : 0;
    });
    return true;
  }

  void close() override { scope = {}; }

  void expect_launch(const std::array<std::size_t, 3>& grid,
                     const std::array<std::size_t, 3>& block) override {
    if (scope.is_routine) return; // Its kernels are no launches of the program's.
    scope.expected_shape = shape_number({grid[0], grid[1], grid[2], block[0], block[1], block[2]});
  }

  void label(const char* text) override {
    if (scope.total) with_timer([&](Timer&) { scope.total->labels.insert(text); });
  }

  void label_run(const char* text) override {
    with_timer([&](Timer& timer) { timer.total(Kind::Transfers).labels.insert(text); });
  }

  void begin_build() override {
    if (!scope.total) return;
    scope.has_built = true;
    scope.build_start = Clock::now();
  }

  void end_build() override {
    if (!scope.has_built) return;
    const std::chrono::nanoseconds spent = Clock::now() - scope.build_start;
    with_timer([&](Timer&) { scope.total->build_nanoseconds += spent.count(); });
  }

  void observe(ClEvent command, bool is_kernel) override {
    const std::optional<std::uint64_t> shape =
        is_kernel ? std::exchange(scope.expected_shape, std::nullopt) : std::nullopt;
    if (is_kernel && !shape && !scope.is_routine) return;
    with_timer([&](Timer& timer) {
      Total* const total =
          is_kernel || scope.is_routine ? scope.total : &timer.total(Kind::Transfers);
      timer.add({std::move(command), total, shape.has_value(), is_kernel && scope.has_built,
                 shape.value_or(0)});
    });
  }

  // Their commands then pass through a library of `cuport bench` to the forwarders.
  void watch_other_libraries() override {
    const auto path = support::optional_variable(kLibraryVariable);
    using support::SharedLibrary;
    const auto library = path ? SharedLibrary(*path, RTLD_NOW | RTLD_GLOBAL) : SharedLibrary();
    bool is_watching = true;
    const auto redirect = [&](const std::string& name, auto* forwarder) {
      auto* const target = library.find<decltype(forwarder)>("target_of_" + name);
      if (target) *target = forwarder;
      // A program that links OpenCL itself has put the loader's functions first.
      is_watching &= target && SharedLibrary::everything().find(name) == library.find(name);
    };
    redirect("clEnqueueNDRangeKernel", clEnqueueNDRangeKernel);
    redirect("clEnqueueCopyBuffer", clEnqueueCopyBuffer);
    redirect("clEnqueueReadBuffer", clEnqueueReadBuffer);
    redirect("clEnqueueWriteBuffer", clEnqueueWriteBuffer);
    if (!is_watching)
      with_timer(
          [](Timer& timer) { timer.fail("CLBlast's kernels cannot be timed in this program"); });
  }
};

} // namespace

void time_if_asked() {
  if (!observer && support::optional_variable(kLogVariable))
    observer = &support::never_destroyed<TimingObserver>();
}

} // namespace cuport::runtime
