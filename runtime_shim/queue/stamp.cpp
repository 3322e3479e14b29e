#include "runtime_shim/queue/stamp.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/svm_list.h"
#include "support/never_destroyed.h"

#include <map>

namespace cuport::runtime {
namespace {

struct Stamp {
  ClKernel kernel;
  SvmDeclaration declared;
};

constexpr std::size_t kMostReadings = 8192;

struct ClockKernel {
  ClKernel kernel;
  std::shared_ptr<void> pin;
  volatile std::uint64_t* values = nullptr;
  std::vector<std::weak_ptr<const void>> holders; // Of each value.
  std::size_t next = 0;
};

// They outlive a reset, as the context does.
auto& clock_kernels() { return support::never_destroyed<std::map<const Device*, ClockKernel>>(); }

cl_int start_reading(const ClockKernel& clock, cl_command_queue queue, std::size_t place,
                     cl_event* event = nullptr) {
  const std::size_t one = 1;
  clock.values[place] = 0;
  set_argument(clock.kernel.get(), 0, clock.values + place);
  return enqueue_kernel(queue, clock.kernel.get(), {&one, 1}, &one, nullptr, event);
}

// A program may compare a reading with a marker's time.
bool reads_clock_of_markers(const Device& device, const ClockKernel& clock) {
  constexpr std::uint64_t kCoarsestStep = 2000;
  const ClQueue queue = device.make_queue(true);
  ClEvent event;
  if (start_reading(clock, queue.get(), 0, event.receive()) || clFinish(queue.get())) return false;
  const std::uint64_t value = clock.values[0];
  return value + kCoarsestStep >= time_of(event, CL_PROFILING_COMMAND_START) &&
         value <= time_of(event) + kCoarsestStep;
}

} // namespace

const std::string_view kClockKernel = R"(
#ifdef CUPORT_NVIDIA
__kernel void read_clock(ulong to) {
  ulong time;
  asm volatile("mov.u64 %0, %%globaltimer; membar.sys;" : "=l"(time) : : "memory");
  *(volatile __global ulong*)to = time;
}
#endif
)";

void prepare_clock_kernel(const Device& device, const ClProgram& program) {
  const Quirks& quirks = device.capabilities().quirks;
  // An observer has profiling on anyway, and memory that migrates must see markers end.
  if (quirks.vendor != Vendor::Nvidia || !quirks.pages_memory || observer) return;
  const std::shared_ptr<void> pages =
      pinned_host_pages(device, kMostReadings * sizeof(std::uint64_t));
  ClockKernel clock{make_kernel(program, "read_clock"), pages,
                    static_cast<std::uint64_t*>(pages.get())};
  if (!clock.pin || !reads_clock_of_markers(device, clock))
    return trace("the kernel that reads the clock failed its self-check");
  clock_kernels()[&device] = std::move(clock);
}

bool has_clock_kernel(const Device& device) { return clock_kernels().contains(&device); }

ClockReading enqueue_clock_kernel(Device& device, cl_command_queue queue) {
  ClockKernel& clock = clock_kernels().at(&device);
  // The oldest places are the likeliest to be free. A kernel may yet store to one that nobody
  // holds.
  constexpr std::size_t kMostTries = 64;
  for (std::size_t tries = 0; tries < kMostTries; ++tries) {
    const std::size_t place = clock.next++ % kMostReadings;
    if (place == clock.holders.size())
      clock.holders.emplace_back();
    else if (!clock.holders[place].expired() || clock.values[place] == 0)
      continue;
    check_execution(device, start_reading(clock, queue, place));
    const auto holder = std::make_shared<char>();
    clock.holders[place] = holder;
    return {holder, clock.values + place};
  }
  return nullptr;
}

void prepare_stamps(Device& device) {
  if (!device.capabilities().quirks.markers_borrow_times) return;
  Stamp& stamp = device.state<Stamp>();
  const ResourceLock lock(&stamp);
  if (stamp.kernel) return;
  stamp.kernel =
      make_kernel(build_program(device, "__kernel void stamp(void) {}", "").program, "stamp");
}

cl_int enqueue_stamp(Device& device, cl_command_queue queue, cl_event* event) {
  if (!device.capabilities().quirks.markers_borrow_times) return enqueue_marker(queue, event);
  Stamp& stamp = device.state<Stamp>();
  declare_all_svm(device, stamp.kernel.get(), stamp.declared);
  const std::size_t one = 1;
  return enqueue_kernel(queue, stamp.kernel.get(), {&one, 1}, &one, nullptr, event);
}

} // namespace cuport::runtime
