// How a library's kernels reach the instructions of NVIDIA's target sm_90a.
#pragma once

#include "runtime_shim/device/program.h"
#include "runtime_shim/device/sm_90a.h"
