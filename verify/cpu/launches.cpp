#include "verify/cpu/launches.h"

#include "runtime_shim/include/cuport/tools/log_message.h"
#include "verify/capture/private_copy.h"
#include "verify/capture/recorder.h"
#include "verify/cpu/image.h"
#include "verify/cpu/memory.h"
#include "verify/cpu/opencl.h"
#include "verify/cpu/watch.h"

#include <cuport/log_format.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <set>

namespace cuport::reference {
namespace {

using capture::Recorder;
using recording::Variation;

// Under `cuport verify` the report says it.
void fail(const std::string& text, void (Recorder::*tell)(const std::string&) = &Recorder::fail) {
  if (Recorder* recorder = Recorder::of_process()) return (recorder->*tell)(text);
  std::fprintf(stderr, "cuport: %s\n", text.c_str());
}

void fault(const std::string& text) { fail(text, &Recorder::fault); }

// Nothing if some of it was dropped.
std::optional<std::vector<std::string>> printed_to(const CuportLogHeader& log, unsigned start) {
  if (log.dropped) return std::nullopt;
  std::span rest(reinterpret_cast<const std::byte*>(&log + 1) + start, log.used - start);
  std::vector<std::string> texts;
  while (std::optional<log::Message> message = log::take_message(rest))
    texts.push_back(std::move(message->text));
  return texts;
}

// All that a launch needs, which may outlive the call if its stream has to wait.
class PendingLaunch {
public:
  PendingLaunch(const KernelCall& call, const Image& image, const LoadedKernel& kernel)
      : kernel_(kernel), title_(call.title), log_(static_cast<cl_mem>(call.log)->hold()) {
    for (std::size_t index = 0; index < kernel.code->parameter_count; ++index) {
      const std::size_t size = kernel.code->parameter_sizes[index];
      void* copy = values_.emplace_back(size / sizeof(Aligned) + 1).data();
      arguments_.push_back(std::memcpy(copy, call.arguments[index], size));
    }
    const std::vector<const VariableFacts*> paired = image.pair(call.variables);
    handles_.resize(paired.size());
    for (std::size_t index = 0; index < paired.size(); ++index) {
      if (!paired[index])
        variables_.push_back(image.own_variable(index));
      else if (paired[index]->is_texture)
        variables_.push_back(&(handles_[index] = paired[index]->value));
      else
        variables_.push_back(reinterpret_cast<void*>(paired[index]->value));
    }
    launch_ = {kernel.code,         call.grid,         call.block,
               call.dynamic_shared, arguments_.data(), variables_.data()};
  }

  void run_and_record(HostMemory& memory) {
    auto& log = *reinterpret_cast<CuportLogHeader*>(log_->data);
    if (log.failure != kCuportNoFailure) return; // As on a GPU, nothing runs after a failure.
    std::optional<capture::Capture> capture;
    if (Recorder* recorder = Recorder::of_process())
      capture.emplace(recorder->begin(memory, call()));

    const unsigned printed_before = log.used;
    seconds_allowed_ = capture ? capture->seconds() : 0;
    const Outcome outcome = watched_.run({.log = log_->data, .most_seconds = seconds_allowed_},
                                         !capture || capture->is_recording());
    if (outcome.ending != Ending::Finished || log.failure != kCuportNoFailure) {
      report_failure(outcome, memory, log);
      if (capture) capture->abandon("the launch failed in the original");
    }
    if (!capture || !capture->is_recording()) return;
    printed_ = printed_to(log, printed_before);
    capture->finish(
        {.reruns = reruns(outcome.seconds, *capture),
         .printed = [this] { return printed_; },
         .redirect = [this](const capture::PrivateCopy& copy) { return redirect(copy); },
         .repeat = [&] { run_again(limited({}, outcome.seconds)); },
         .watch = &watched_.findings()});
  }

  void report_lack_of_memory() {
    reinterpret_cast<CuportLogHeader*>(log_->data)->failure = kCuportTrapped;
    fault("there is not enough memory to run " + title_);
  }

private:
  struct alignas(128) Aligned {
    std::byte bytes[128];
  };

  void report_failure(const Outcome& outcome, const HostMemory& memory,
                      CuportLogHeader& log) const {
    if (outcome.ending == Ending::BadAddress) {
      log.failure = kCuportIllegalAddress;
      fault(title_ + " faulted: " + outcome.description + " used " +
            memory.describe_address(outcome.address));
    } else if (outcome.ending == Ending::TooLong) {
      log.failure = kCuportTrapped;
      fault(title_ + " had not ended after " + std::to_string(std::lround(seconds_allowed_)) +
            " s in the original; if it is only slow, give it more with --timeout");
    } else if (outcome.ending != Ending::Finished) {
      log.failure = kCuportTrapped;
      fault(title_ + " deadlocked: " + outcome.description);
    } else if (Recorder::of_process()) {
      fault(title_ + (log.failure == kCuportAssertFailed ? " failed an assertion" : " trapped") +
            " in the original");
    }
  }

  bool redirect(const capture::PrivateCopy& copy) {
    copy_ = &copy;
    for (std::size_t index = 0; index < arguments_.size(); ++index)
      copy.move_argument(
          {static_cast<std::byte*>(arguments_[index]), kernel_.code->parameter_sizes[index]});
    for (void*& variable : variables_)
      variable = reinterpret_cast<void*>(copy.moved(reinterpret_cast<std::uintptr_t>(variable)));
    return true;
  }

  // Other values may send a loop round for ever, and blocks may wait for earlier ones.
  Schedule limited(Schedule schedule, double first_seconds) const {
    schedule.most_seconds = std::min(2 + 200 * first_seconds, 2 * seconds_allowed_);
    schedule.patience_seconds = 0.1 + 4 * first_seconds;
    return schedule;
  }

  capture::Call call() const {
    capture::Call call{kernel_.callee, {launch_.grid, launch_.block, launch_.dynamic_shared}};
    for (std::size_t index = 0; index < arguments_.size(); ++index)
      call.arguments.emplace_back(static_cast<const std::byte*>(arguments_[index]),
                                  kernel_.code->parameter_sizes[index]);
    return call;
  }

  std::vector<capture::Rerun> reruns(double first_seconds, const capture::Capture& capture) {
    std::vector<capture::Rerun> all;
    const auto add = [&](Variation variation, const char* description, Schedule schedule) {
      schedule = limited(schedule, first_seconds);
      all.push_back({{variation, description}, [this, schedule] { run_again(schedule); }});
    };
    const auto is_one = [](const Triple& sizes) { return sizes == Triple{1, 1, 1}; };
    if (watched_.findings().coverage != recording::Coverage::Independent &&
        (!is_one(launch_.grid) || !is_one(launch_.block))) {
      add(Variation::ThreadOrder, "with blocks and threads in reverse order", {Order::Reverse});
      add(Variation::ThreadOrder, "with blocks and threads shuffled and interleaved",
          {Order::Interleaved});
    }
    const cuport_abi::Kernel& code = *kernel_.code;
    // Every bit differs from the first run's, and a float is NaN, which spreads to all that uses
    // it.
    if ((code.traits & cuport_abi::kSeesPoison) || code.shared_bytes + launch_.dynamic_shared > 0)
      add(Variation::Poison, "with other values in shared and local memory at the start",
          {.poison = 0xFF});
    // A driver may not fuse where nvcc does, and no trial can make it.
    if (code.traits & cuport_abi::kFuses)
      add(Variation::Rounding, "with no fused multiply-add", {.unfused = true});
    if (watched_.has_contests())
      all.push_back({.run = [this, first_seconds, allocations = capture.reachable()] {
        watched_.find_candidates(limited({}, first_seconds), allocations, [&](std::uint64_t word) {
          return copy_ ? copy_->moved_back(word) : word;
        });
        throw capture::Unrecordable("its results mean nothing");
      }});
    return all;
  }

  void run_again(Schedule schedule) {
    constexpr unsigned kRoom = 64 << 20; // Only the pages that are used cost anything.
    static auto* const room = new std::uint64_t[(sizeof(CuportLogHeader) + kRoom) / 8];
    const auto& log = *new (room) CuportLogHeader{.capacity = kRoom};
    schedule.log = reinterpret_cast<std::byte*>(room);
    if (watched_.run_again(schedule).ending != Ending::Finished || log.failure != kCuportNoFailure)
      throw capture::Unrecordable("it did not end when it ran again without the host's help");
    printed_ = printed_to(log, 0);
  }

  const LoadedKernel& kernel_;
  std::string title_;
  std::shared_ptr<_cl_mem> log_;
  std::vector<std::vector<Aligned>> values_;
  std::vector<std::uint64_t> handles_;
  std::vector<void*> arguments_, variables_;
  Launch launch_;
  WatchedLaunch watched_{launch_};
  const capture::PrivateCopy* copy_ = nullptr; // While reruns use one.
  double seconds_allowed_ = 0;
  std::optional<std::vector<std::string>> printed_; // By the latest run.
};

// The program goes on without the kernel's results, so that its other kernels can be checked.
void skip(const KernelCall& call, const LoadedKernel& kernel) {
  const std::string reason = "the CPU reference cannot run it: " + kernel.refusal;
  static auto& reported = *new std::set<const LoadedKernel*>;
  HostMemory memory(nullptr);
  if (Recorder* recorder = Recorder::of_process()) {
    recorder->skip(memory, kernel.callee, reason);
    recorder->limit_rest_of_run();
  } else if (reported.insert(&kernel).second) {
    fail(call.title + (" is left out; " + reason));
  }
}

} // namespace

cudaError_t submit_launch(const KernelCall& call, const AddressSpace& address_space) {
  QueueLock lock = lock_queues();
  Image& image = Image::of(call);
  const LoadedKernel& kernel = image.kernel(call.symbol);
  if (!kernel.code) {
    skip(call, kernel);
    return cudaSuccess;
  }
  if (const std::string& name = image.wrongly_initialised(); !name.empty())
    fail("the translation of " + std::string(call.source_file) + " gives '" + name +
         "' a wrong initial value");

  std::function<capture::Inventory()> list = [&] {
    capture::Inventory inventory = take_inventory(address_space, call.variables, call.source_file);
    std::ranges::copy(image.constants(), std::back_inserter(inventory.allocations));
    return inventory;
  };
  const auto queue = static_cast<cl_command_queue>(call.queue);
  if (!queue->kept.empty()) list = [inventory = listed_whole(list())] { return inventory; };
  submit(lock, queue, [list, launch = std::make_shared<PendingLaunch>(call, image, kernel)] {
    try {
      HostMemory memory(list);
      launch->run_and_record(memory);
    } catch (const std::bad_alloc&) {
      launch->report_lack_of_memory();
    }
  });
  return cudaSuccess;
}

} // namespace cuport::reference
