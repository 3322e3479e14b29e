// The structs that the SGEMM kernels take by value. The .cl files explain their fields.
#pragma once

#include "libraries/blas/sgemm/kernel.h"

namespace cuport::blas {

// kernels/sgemm_task.cl
struct Product {
  cl_long a_offset, b_offset, c_offset, parts_offset;
  cl_long a_stride, b_stride, c_stride;
  cl_int m, n, k;
  cl_int lda, ldb, ldc;
  cl_int tiles_m, tiles_n;
  cl_int whole_tiles, shared_tiles, part_k;
  cl_float alpha, beta;
  cl_int is_wide_c, is_counted;
};

// kernels/sgemm_layout.cl
struct Lines {
  cl_long offset, stride, packed_offset;
  cl_int extent, k, ld;
  cl_int first_line, first_band;
};

// With the operands as they are given, and a work-group for each tile.
inline Product product_of(const Problem& problem, int tile_m, int tile_n) {
  const auto& [shape, batch, alpha, beta, a, b, c, output, epilogue, scales] = problem;
  const auto tiles_m = static_cast<cl_int>(divide_up(shape.m, tile_m));
  const auto tiles_n = static_cast<cl_int>(divide_up(shape.n, tile_n));
  return {a.offset,
          b.offset,
          c.offset,
          0,
          a.stride,
          b.stride,
          c.stride,
          shape.m,
          shape.n,
          shape.k,
          a.ld,
          b.ld,
          c.ld,
          tiles_m,
          tiles_n,
          tiles_m * tiles_n * batch,
          0,
          shape.k,
          static_cast<float>(alpha),
          static_cast<float>(beta),
          problem.signature().wide_c};
}

} // namespace cuport::blas
