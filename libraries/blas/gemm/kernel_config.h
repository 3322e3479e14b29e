// The parameters of a GEMM kernel, which tuning chooses.
//
// There are two families. The SGEMM one multiplies floats with scalar instructions. Its tiled form
// (kernels/sgemm_tiled.cl) stages operands in local memory. Its direct one
// (kernels/sgemm_direct.cl) is for CPUs, and reads only tile_m and tile_n.
//
// The typed family (kernels/typed/) multiplies any type. Its `matrix` and `plain` forms read the
// tile, the stages and `async`, and take the item for a warp's part of C. Its `vector` form is for
// a B of one column. It has `slices` rows of `lanes_m` work-items, with `tile_k` loads under way.
// With `wgmma`, the `matrix` form is that of kernels/wgmma/. It reads tile_m, tile_n and the
// stages, and divides k among `slices` blocks.
#pragma once

#include "libraries/blas/gemm/problem.h"

#include <bit>
#include <compare>

namespace cuport::blas {

struct KernelConfig {
  int direct = 0;
  int tile_m = 64, tile_n = 64, tile_k = 8; // A work-group's part of C, and the k of one stage.
  int item_m = 4, item_n = 4;               // A work-item's part of C.
  int lanes_m = 8;                          // 32 neighbouring items stand in this many rows.
  int slices = 1;                           // Sets of items that share each stage's k among them.
  int stages = 2;                           // Buffers in local memory.
  int async = 0;                            // Load with cp.async.
  // These three change only how the same instructions are arranged. What a compiler makes of that
  // differs by several percent, in ways that only measuring shows.
  int order = 0;      // Which of four snakes the multiply-adds follow.
  int fetch_step = 0; // The step of a stage at which the next loads start.
  int registers = 0;  // A limit for each item, where the driver takes one. 0 for none.
  int matrix = 0, plain = 0, vector = 0; // At most one is 1.
  int wgmma = 0;
  int counts = 0; // The last work-group to finish a shared tile can add its parts.
  int spread = 0; // With `async`: the loads are spread over the steps from `fetch_step` on.

  bool operator==(const KernelConfig&) const = default;
  auto operator<=>(const KernelConfig&) const = default;

  bool is_typed() const { return matrix != 0 || plain != 0 || vector != 0; }
  bool is_portable() const {
    return async == 0 && matrix == 0 && counts == 0;
  } // Plain OpenCL C 1.2.
};

// Whether kernels/last_group.cl can order the stores of work-groups there.
inline bool can_count(const runtime::Capabilities& device) {
  return device.nvidia_architecture >= 70 || device.is_cpu;
}

inline bool is_power_of_two(int value, int least, int most) {
  return value >= least && value <= most && std::has_single_bit(static_cast<unsigned>(value));
}

} // namespace cuport::blas
