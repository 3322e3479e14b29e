// The devices that the program has used, and each thread's choice. Opening one runs a self-check.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// What another thread does, under the lock, while a device that can compile without a context makes
// its context.
using EarlyWork = void (*)(Device&);
void set_early_work(EarlyWork work);

// These throw cudaErrorNoDevice or cudaErrorInvalidDevice, and may give the lock up.
Device& device_at(int ordinal);
void select_device(int ordinal);

// The calling thread's choice.
int current_ordinal();
// Also throws the failure that the device is left with.
Device& current_device();

// The device that the calling thread has last asked for since the previous call, or null.
Device* take_used_device();

std::vector<Device*> open_devices();
bool has_several_devices_open();

} // namespace cuport::runtime
