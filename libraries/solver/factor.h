// The factorisations and their solves, with LAPACK's conventions. Each splits its matrix in two,
// again and again, so that nearly all the work is in large products. None waits for the device.
#pragma once

#include "libraries/solver/algebra.h"

namespace cuport::solver {

struct Pivots {
  int* rows = nullptr; // Null for none.
  PivotCoding coding = {0, 0};
};

// Of the lower triangle.
void factor_cholesky(Algebra& algebra, const Matrix& a, int* info);
void solve_cholesky(Algebra& algebra, const Matrix& lower, const Matrix& b);

void factor_lu(Algebra& algebra, const Matrix& a, Pivots pivots, int* info);
void solve_lu(Algebra& algebra, const Matrix& a, Pivots pivots, cublasOperation_t operation,
              const Matrix& b);

// `tau` is a column with an element for each reflection.
void factor_qr(Algebra& algebra, const Matrix& a, const Matrix& tau);
// C = Q C, or with the adjoint of Q.
void apply_q(Algebra& algebra, const Matrix& reflections, const Matrix& tau, bool is_adjoint,
             const Matrix& c);
void make_q(Algebra& algebra, const Matrix& a, const Matrix& tau);

} // namespace cuport::solver
