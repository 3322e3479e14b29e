// Reads the device's clock at a point in a queue.
//
// A marker does that, unless the driver's markers borrow their times. There an empty kernel stands
// in for it, which names all SVM and so starts only when the commands before it have ended.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// Call before the first stamp, and after a reset. It may build, and so give the lock up.
void prepare_stamps(Device& device);

cl_int enqueue_stamp(Device& device, cl_command_queue queue, cl_event* event);

} // namespace cuport::runtime
