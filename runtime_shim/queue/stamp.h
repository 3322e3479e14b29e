// Reads the device's clock at a point in a queue.
//
// A marker on a profiling queue does that, unless the driver's markers borrow their times. There an
// empty kernel stands in for it, which names all SVM and so starts only when the commands before it
// have ended.
//
// On NVIDIA, such a marker takes twice as long as a launch, and profiling slows every copy. There a
// kernel on a plain queue can store the same clock's value to host memory.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// Call before the first stamp, and after a reset. It may build, and so give the lock up.
void prepare_stamps(Device& device);

cl_int enqueue_stamp(Device& device, cl_command_queue queue, cl_event* event);

// Zero until the kernel has run. The host can then see all that earlier commands have stored.
using ClockReading = std::shared_ptr<const volatile std::uint64_t>;

// For the program that a device builds as it opens, since a build of its own would take long.
extern const std::string_view kClockKernel;
void prepare_clock_kernel(const Device& device, const ClProgram& program);
bool has_clock_kernel(const Device& device);

// Null if too many readings are in use.
ClockReading enqueue_clock_kernel(Device& device, cl_command_queue queue);

} // namespace cuport::runtime
