// A part of the runtime API, which programs may name by itself. Its like are links to it.
#pragma once

#include <cuda_runtime.h>
