// The devices that the program has used, and each thread's choice. Opening one runs a self-check.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// These throw cudaErrorNoDevice or cudaErrorInvalidDevice, and may give the lock up.
Device& device_at(int ordinal);
void select_device(int ordinal);

// The calling thread's choice.
int current_ordinal();
// Also throws the failure that the device is left with.
Device& current_device();

std::vector<Device*> open_devices();

} // namespace cuport::runtime
