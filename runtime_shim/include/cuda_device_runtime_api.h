// CUDA sources get what this header declares without asking for it.
#pragma once

#include <cuda_runtime.h>
