#include "libraries/blas/wgmma/config.h"

#include <algorithm>

namespace cuport::blas {
namespace {

// What is left for each block's stages, beside its slabs and the driver's share.
int most_stages(const KernelConfig& config) {
  constexpr int kRoom = 192 << 10;
  return kRoom / resident_blocks(config) / ((config.tile_m + config.tile_n) * 128);
}

} // namespace

KernelConfig wgmma_config(int tile_m, int tile_n, int slices) {
  KernelConfig config = {
      .tile_m = tile_m, .tile_n = tile_n, .slices = slices, .matrix = 1, .wgmma = 1};
  config.stages = most_stages(config);
  return config;
}

bool is_valid_wgmma(const KernelConfig& c) {
  if (c.tile_m < 64 || c.tile_m > 256 || c.tile_m % 64 != 0 || !is_power_of_two(c.tile_n, 64, 128))
    return false;
  // Two blocks on a compute unit start with too few registers for the widest instruction.
  if (c.tile_m == 256 && resident_blocks(c) == 2) return false;
  KernelConfig bare = wgmma_config(c.tile_m, c.tile_n, c.slices);
  bare.stages = std::min(c.stages, bare.stages);
  return c == bare && c.stages >= 2 && c.slices >= 1 && c.slices <= kMostSlices;
}

bool has_wgmma(Type type, const runtime::Capabilities& device) {
  return device.nvidia_architecture == 90 && type != Type::Double;
}

// The split method holds each sum three times.
bool fits_wgmma(const KernelConfig& config, Type type, const runtime::Capabilities& device) {
  return has_wgmma(type, device) && (type != Type::Float || config.tile_m <= 128);
}

} // namespace cuport::blas
