// The name that this header had before CUDA 10.
#pragma once

#include <nvtx3/nvToolsExtCudaRt.h>
