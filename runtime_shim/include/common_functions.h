// CUDA sources get what this header declares without asking for it. Its like are links to it.
#pragma once

#include <cuda_runtime.h>
