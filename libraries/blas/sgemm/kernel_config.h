// The parameters of the SGEMM family, and the program that a choice of them stands for.
//
// The family has two forms. The tiled one (kernels/sgemm_tiled.cl) stages operands in local memory.
// The direct one (kernels/sgemm_direct.cl) is for CPUs, and reads only tile_m and tile_n.
#pragma once

#include "libraries/blas/queue.h"

#include <compare>

namespace cuport::blas {

struct KernelConfig {
  int direct = 0;
  int tile_m = 64, tile_n = 64, tile_k = 8; // A work-group's part of C, and the k of one stage.
  int item_m = 4, item_n = 4;               // A work-item's part of C.
  int lanes_m = 8;                          // 32 neighbouring items stand in this many rows.
  int slices = 1;                           // Sets of items that share each stage's k among them.
  int stages = 2;                           // Buffers in local memory.
  int async = 0;                            // Load with cp.async, the only inline PTX.
  // The rest change only how the same instructions are arranged. What a compiler makes of that
  // differs by several percent, in ways that only measuring shows.
  int order = 0;      // Which of four snakes the multiply-adds follow.
  int fetch_step = 0; // The step of a stage at which the next loads start.
  int registers = 0;  // A limit for each item, where the driver takes one. 0 for none.

  bool operator==(const KernelConfig&) const = default;
  auto operator<=>(const KernelConfig&) const = default;

  int group_size() const { return direct ? 1 : tile_m / item_m * (tile_n / item_n) * slices; }
  Index local_bytes() const; // For the layouts that need the most.
};

// Whether the kernel is right with these parameters, which may be any numbers.
bool is_valid(const KernelConfig& config);
bool fits(const KernelConfig& valid_config, const runtime::Capabilities& device);

// As kernels/sgemm_layout.cl defines them.
enum class Layout : std::uint8_t { Along, Across, Packed };

// How a kernel reads one operand.
struct Access {
  Layout layout = Layout::Along;
  bool wide = false; // Aligned float4s are safe.
};

// Holds the kernels `sgemm` and `sum_parts`.
Program sgemm_program(const KernelConfig& config, Access a, Access b, bool wide_c,
                      bool only_flagged = false);

} // namespace cuport::blas
