// The members of the SGEMM family, and the programs that they stand for.
#pragma once

#include "libraries/blas/gemm/kernel_config.h"

namespace cuport::blas {

inline int group_size_of(const KernelConfig& c) {
  return c.direct ? 1 : c.tile_m / c.item_m * (c.tile_n / c.item_n) * c.slices;
}

bool is_valid_sgemm(const KernelConfig& config);
bool fits_sgemm(const KernelConfig& valid_config, const runtime::Capabilities& device);

// As kernels/sgemm_layout.cl defines them.
enum class Layout : std::uint8_t { Along, Across, Packed };

inline Layout layout_of_a(const Shape& shape) {
  return shape.transpose_a ? Layout::Across : Layout::Along;
}

inline Layout layout_of_b(const Shape& shape) {
  return shape.transpose_b ? Layout::Along : Layout::Across;
}

// How a kernel reads one operand.
struct Access {
  Layout layout = Layout::Along;
  bool wide = false; // Aligned float4s are safe.
};

// Holds the kernels `sgemm` and `sum_parts`.
Program sgemm_program(const KernelConfig& config, Access a, Access b,
                      const runtime::Capabilities& device, bool only_flagged = false);

} // namespace cuport::blas
