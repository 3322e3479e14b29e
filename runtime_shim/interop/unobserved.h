// runtime::Unobserved, with which a library keeps its self-checks out of a benchmark's times.
#pragma once

#include "runtime_shim/opencl/unobserved.h"
