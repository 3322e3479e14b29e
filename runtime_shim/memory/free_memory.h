// How much one more allocation on a device can take.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

std::uint64_t free_bytes_of(const Device& device);

} // namespace cuport::runtime
