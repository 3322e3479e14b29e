// Device printf and assert.
#pragma once

#include <cuport/device/builtin.h>
#include <host_defines.h>
