// The OpenCL devices, and OpenCL itself, for code that needs no stream: list_devices(),
// Capabilities, the cl functions with their owners, and the errors that they throw.
#pragma once

#include "runtime_shim/device/device_list.h"
