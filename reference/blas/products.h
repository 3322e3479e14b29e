// What the routines of matrices are made of.
#pragma once

#include "reference/blas/operands.h"

namespace cuport::reference::blas {

using Column = std::vector<Number>;

// As in BLAS, an operand whose factor is zero is not read.
Number scaled(Number factor, const auto& read) { return factor == 0 ? 0 : factor * read(); }

// Adds a * b to sums that lie by columns.
void add_product(const Matrix& a, const Matrix& b, Column& sums);

// By substitution. `a` is triangular.
Column solve(const Matrix& a, const auto& right_side) {
  const bool is_lower = (a.is_transposed ? a.below : a.above) == 0;
  Column x(a.rows);
  for (Index step = 0; step < a.rows; ++step) {
    const Index i = is_lower ? step : a.rows - 1 - step;
    Number rest = right_side[i];
    for (auto [j, end] = a.span_of_row(i); j < end; ++j)
      if (j != i) rest -= a(i, j) * x[j];
    x[i] = rest / a(i, i);
  }
  return x;
}

} // namespace cuport::reference::blas
