// One call of SGEMM: C = alpha * op(A) * op(B) + beta * C, column-major, for each of a batch.
#pragma once

#include "libraries/blas/queue.h"

#include <compare>

namespace cuport::blas {

// Offsets and strides count floats.
struct Operand {
  cl_mem memory = nullptr;
  Index offset = 0;
  int ld = 0;
  Index stride = 0; // From one product of the batch to the next.

  bool is_aligned() const { return (offset | ld | stride) % 4 == 0; }
};

// C is m x n. Every size is positive.
struct Shape {
  int m = 1, n = 1, k = 1;
  bool transpose_a = false, transpose_b = false;

  bool operator==(const Shape&) const = default;
  auto operator<=>(const Shape&) const = default;
};

// All that the choice of kernels depends on.
struct Signature {
  Shape shape;
  int batch = 1;
  bool wide_a = false, wide_b = false, wide_c = false; // Columns are whole, aligned float4s.

  bool operator==(const Signature&) const = default;
  auto operator<=>(const Signature&) const = default;

  // The most scratch that a call may take, in floats: as much as its operands.
  double scratch_limit() const {
    const double m = shape.m, n = shape.n, k = shape.k;
    return (m * k + k * n + m * n) * batch;
  }
};

struct Problem {
  Shape shape;
  int batch = 1;
  float alpha = 1, beta = 0;
  Operand a, b, c;

  Signature signature() const {
    return {shape, batch, a.is_aligned() && (shape.transpose_a ? shape.k : shape.m) % 4 == 0,
            b.is_aligned() && (shape.transpose_b ? shape.n : shape.k) % 4 == 0,
            c.is_aligned() && shape.m % 4 == 0};
  }
};

} // namespace cuport::blas
