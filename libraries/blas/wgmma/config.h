// Which KernelConfigs describe a kernel of kernels/wgmma/, and what they ask of a device.
#pragma once

#include "libraries/blas/gemm/kernel_config.h"

namespace cuport::blas {

constexpr int kMostSlices = 64;

// With as many stages as local memory has room for.
KernelConfig wgmma_config(int tile_m, int tile_n, int slices = 1);

bool is_valid_wgmma(const KernelConfig& config);

// For floats, it is the split method that wgmma offers.
bool has_wgmma(Type type, const runtime::Capabilities& device);
bool fits_wgmma(const KernelConfig& valid_config, Type type, const runtime::Capabilities& device);

// Of the blocks that a compute unit holds at once.
inline int resident_blocks(const KernelConfig& config) { return config.tile_n == 64 ? 2 : 1; }

} // namespace cuport::blas
