#include "runtime_shim/memory/synchronize.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/kernels/variables.h"
#include "runtime_shim/memory/migration.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/queue/enqueue.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace cuport::runtime {
namespace {

using namespace std::chrono_literals;

void print_logs(Device& device) {
  std::vector<KernelLog*> logs;
  for (const StreamPointer& stream : unsettled_streams(device))
    if (stream->log.is_pending()) logs.push_back(&stream->log);
  std::ranges::sort(logs, {}, &KernelLog::age);
  for (KernelLog* log : logs) device.fail(log->drain(device));
}

void settle(Device& device) {
  print_logs(device);
  if (any_takes_turns()) reclaim_for_host(device);
  for (const StreamPointer& stream : unsettled_streams(device)) stream->release_ended();
  retire_streams(device);
  device.require_sound();
}

bool finishes_within(Stream& stream, std::chrono::microseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!stream.has_finished()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    const Unlocked unlocked;
    std::this_thread::sleep_for(patience / 1000);
  }
  return true;
}

void drain_cpu_devices() noexcept {
  const Lock lock;
  if (!has_driver()) return;
  try {
    for (Device* device : open_devices())
      if (device->capabilities().is_cpu)
        for (const StreamPointer& stream : busy_streams(*device))
          if (!finishes_within(*stream, 10s)) return;
  } catch (const std::exception&) {
    return; // A device that has failed runs nothing more.
  }
}

} // namespace

void synchronize(Device& device) {
  for (const StreamPointer& stream : busy_streams(device)) stream->finish();
  settle(device);
}

void synchronize(Stream& stream) {
  if (&stream == legacy_stream(stream.device()).get()) stream.follow_default_rules();
  stream.finish();
  settle(stream.device());
}

void synchronize(const Event& event) {
  if (!event.marker) return;
  wait_unlocked(event.device, event.marker);
  settle(event.device);
}

bool query(Stream& stream) {
  if (&stream == legacy_stream(stream.device()).get()) stream.follow_default_rules();
  // A new marker takes a moment to end, even in a stream that ran out of work long ago.
  const bool is_first_query = stream.may_be_busy() && !stream.is_marked();
  if (!finishes_within(stream, is_first_query ? 500us : 0us)) return false;
  settle(stream.device());
  return true;
}

bool query(const Event& event) {
  if (event.marker && !has_ended(event.marker)) return false;
  synchronize(event);
  return true;
}

bool do_launches_block() {
  static const bool blocks = [] {
    const char* value = std::getenv("CUDA_LAUNCH_BLOCKING");
    return value && std::strtol(value, nullptr, 10) != 0;
  }();
  return blocks;
}

void call_in_order(Stream& stream, std::function<void(cudaError_t)> function) {
  if (stream.device().capabilities().quirks.runs_in_flush) {
    synchronize(stream.device());
    const Unlocked unlocked;
    return function(cudaSuccess);
  }
  const Submission submission(stream);
  give_all_to_host(stream);
  Device& device = stream.device();
  const auto task = [&device, function = std::move(function)](bool went_well) {
    cudaError_t status = went_well ? cudaSuccess : cudaErrorIllegalAddress;
    try {
      const Lock lock;
      print_logs(device);
      device.require_sound();
    } catch (const Error& error) {
      status = error.code();
    }
    function(status);
  };
  stream.wait_for(stream.host_tasks.add(device.context(), stream.mark(), task));
  drain_at_exit();
}

AllocationPointer allocate_making_room(Device& device, std::size_t size) {
  try {
    return allocate_device(device, size);
  } catch (const Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
  }
  synchronize(device);
  for (const StreamPointer& stream : streams_of(device)) {
    if (stream->may_be_busy()) continue;
    stream->scratch = {};
    stream->spare_storage.clear();
  }
  release_spare_slabs(device);
  return allocate_device(device, size);
}

void free_allocation(AllocationPointer allocation) {
  Device& owner = allocation->device;
  if (allocation->kind == MemoryKind::Device)
    synchronize(owner);
  else
    for (Device* device : open_devices()) synchronize(*device);
  forget(*allocation);
  allocation.reset();
  release_spare_slabs(owner);
}

void free_in_order(AllocationPointer allocation, Stream& stream) {
  stream.follow_default_rules();
  const ClEvent marker = stream.tail();
  forget(*allocation);
  stream.keep_until(marker, std::move(allocation));
}

void reset(Device& device) {
  try {
    synchronize(device);
  } catch (const Error& error) {
    // Clearing a failure is what a reset is for.
    if (error.code() == cudaErrorNotPermitted) throw;
  }
  invalidate_streams(device);
  invalidate_events(device);
  device.clear();
  forget_allocations(device);
  reset_managed_variables(device);
}

void drain_at_exit() {
  // The main thread's destructors run before any handler, and so before the driver's compiler is
  // torn down. The handler serves programs that launch from other threads only.
  static const pid_t process = getpid();
  static constexpr auto drain = [] {
    if (getpid() == process && !in_host_task()) drain_cpu_devices();
  };
  struct AtThreadExit {
    ~AtThreadExit() {
      if (gettid() == process) drain();
    }
  };
  [[maybe_unused]] static const int registered = std::atexit(drain);
  [[maybe_unused]] static thread_local const AtThreadExit at_thread_exit;
}

} // namespace cuport::runtime
