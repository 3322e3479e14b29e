// A part of the runtime API, which programs may name by itself.
#pragma once

#include <cuda_runtime.h>
