// The rows of those routines of cuSPARSE and cuSOLVER that are recorded as a whole under real CUDA.
#pragma once

#include <cuport/routine_rows.h>
#include <cusolverDn.h>
#include <cusolverSp.h>
#include <cusparse.h>

#include <type_traits>
#include <vector>

// clang-format off

// Only older recordings hold these rows, where newer ones hold those of recorded_sparse.h.
// A product with its descriptors spelled out. It has one sparse operand and two dense ones, in the
// order of the routine's parameters, and a vector is a matrix of one column.
#define CUPORT_SPARSE_DENSE(_, Use, x)                                                             \
  _(Extent64, x##_rows) _(Extent64, x##_columns) _(Extent64, x##_leading)                          \
  _(Option, cusparseOrder_t, x##_order) _(Use, void, x, .typed_by = "type")
#define CUPORT_SPARSE_OPERANDS(_, UseOfSparse, UseOfSecond)                                        \
  _(Option, cusparseOperation_t, op_a) _(Option, cusparseOperation_t, op_b)                        \
  _(Option, cudaDataType, type) _(Option, int, algorithm)                                          \
  _(Scalar, void, alpha, .typed_by = "type") _(Scalar, void, beta, .typed_by = "type")             \
  _(Option, cusparseFormat_t, format) _(Extent64, rows) _(Extent64, columns) _(Extent64, count)    \
  _(Option, cusparseIndexType_t, major_type) _(Option, cusparseIndexType_t, minor_type)            \
  _(Option, cusparseIndexBase_t, base) _(Read, int, major) _(Read, int, minor)                     \
  _(UseOfSparse, void, values, .typed_by = "type")                                                 \
  CUPORT_SPARSE_DENSE(_, Read, first) CUPORT_SPARSE_DENSE(_, UseOfSecond, second)
#define CUPORT_SPARSE_ROUTINES(ROW, _)                                                             \
  ROW(cusparseSpMV, , sparse, CUPORT_SPARSE_OPERANDS(_, Read, Written))                            \
  ROW(cusparseSpMM, , sparse, CUPORT_SPARSE_OPERANDS(_, Read, Written))                            \
  ROW(cusparseSDDMM, , sparse, CUPORT_SPARSE_OPERANDS(_, Written, Read))

// These have the routines' own parameters. What a library leaves in the buffer is its own affair,
// so that is recorded as null, and so is `params`.
#define CUPORT_SOLVER_MATRIX(_, Use, T, x) _(Use, T, x) _(Extent, ld##x)
#define CUPORT_SOLVER_END(_, T) _(Option, T*, buffer) _(Extent, size) _(Written, int, info)
#define CUPORT_SOLVER_ROUTINES_IN(ROW, _, P, T, mqr, gqr)                                          \
  ROW(cusolverDn##P##potrf, , solver, _(Option, cublasFillMode_t, fill) _(Extent, n)               \
      CUPORT_SOLVER_MATRIX(_, Written, T, a) CUPORT_SOLVER_END(_, T))                              \
  ROW(cusolverDn##P##potrs, , solver, _(Option, cublasFillMode_t, fill) _(Extent, n)               \
      _(Extent, nrhs) CUPORT_SOLVER_MATRIX(_, Read, T, a) CUPORT_SOLVER_MATRIX(_, Written, T, b)   \
      _(Written, int, info))                                                                       \
  ROW(cusolverDn##P##getrf, , solver, _(Extent, m) _(Extent, n)                                    \
      CUPORT_SOLVER_MATRIX(_, Written, T, a) _(Option, T*, buffer) _(Written, int, pivots)         \
      _(Written, int, info))                                                                       \
  ROW(cusolverDn##P##getrs, , solver, _(Option, cublasOperation_t, op) _(Extent, n)                \
      _(Extent, nrhs) CUPORT_SOLVER_MATRIX(_, Read, T, a) _(Read, int, pivots)                     \
      CUPORT_SOLVER_MATRIX(_, Written, T, b) _(Written, int, info))                                \
  ROW(cusolverDn##P##geqrf, , solver, _(Extent, m) _(Extent, n)                                    \
      CUPORT_SOLVER_MATRIX(_, Written, T, a) _(Written, T, tau) CUPORT_SOLVER_END(_, T))           \
  ROW(cusolverDn##P##mqr, , solver, _(Option, cublasSideMode_t, side)                              \
      _(Option, cublasOperation_t, op) _(Extent, m) _(Extent, n) _(Extent, k)                      \
      CUPORT_SOLVER_MATRIX(_, Read, T, a) _(Read, T, tau) CUPORT_SOLVER_MATRIX(_, Written, T, c)   \
      CUPORT_SOLVER_END(_, T))                                                                     \
  ROW(cusolverDn##P##gqr, , solver, _(Extent, m) _(Extent, n) _(Extent, k)                         \
      CUPORT_SOLVER_MATRIX(_, Written, T, a) _(Read, T, tau) CUPORT_SOLVER_END(_, T))
#define CUPORT_SOLVER_X_START(_) _(Option, cusolverDnParams_t, params)
#define CUPORT_SOLVER_X_ARRAY(_, Use, x)                                                           \
  _(Option, cudaDataType, x##_type) _(Use, void, x, .typed_by = #x "_type")
#define CUPORT_SOLVER_X_MATRIX(_, Use, x) CUPORT_SOLVER_X_ARRAY(_, Use, x) _(Extent64, ld##x)
#define CUPORT_SOLVER_X_END(_)                                                                     \
  _(Option, cudaDataType, compute_type) _(Option, void*, buffer) _(Option, size_t, size)           \
  _(Option, void*, host_buffer) _(Option, size_t, host_size) _(Written, int, info)
#define CUPORT_SOLVER_ROUTINES(ROW, _)                                                             \
  ROW(cusolverDnXpotrf, , solver, CUPORT_SOLVER_X_START(_) _(Option, cublasFillMode_t, fill)       \
      _(Extent64, n) CUPORT_SOLVER_X_MATRIX(_, Written, a) CUPORT_SOLVER_X_END(_))                 \
  ROW(cusolverDnXpotrs, , solver, CUPORT_SOLVER_X_START(_) _(Option, cublasFillMode_t, fill)       \
      _(Extent64, n) _(Extent64, nrhs) CUPORT_SOLVER_X_MATRIX(_, Read, a)                          \
      CUPORT_SOLVER_X_MATRIX(_, Written, b) _(Written, int, info))                                 \
  ROW(cusolverDnXgetrf, , solver, CUPORT_SOLVER_X_START(_) _(Extent64, m) _(Extent64, n)           \
      CUPORT_SOLVER_X_MATRIX(_, Written, a) _(Written, int64_t, pivots) CUPORT_SOLVER_X_END(_))    \
  ROW(cusolverDnXgetrs, , solver, CUPORT_SOLVER_X_START(_) _(Option, cublasOperation_t, op)        \
      _(Extent64, n) _(Extent64, nrhs) CUPORT_SOLVER_X_MATRIX(_, Read, a) _(Read, int64_t, pivots) \
      CUPORT_SOLVER_X_MATRIX(_, Written, b) _(Written, int, info))                                 \
  ROW(cusolverDnXgeqrf, , solver, CUPORT_SOLVER_X_START(_) _(Extent64, m) _(Extent64, n)           \
      CUPORT_SOLVER_X_MATRIX(_, Written, a) CUPORT_SOLVER_X_ARRAY(_, Written, tau)                 \
      CUPORT_SOLVER_X_END(_))                                                                      \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, S, float, ormqr, orgqr)                                        \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, D, double, ormqr, orgqr)                                       \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, C, cuComplex, unmqr, ungqr)                                    \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, Z, cuDoubleComplex, unmqr, ungqr)

// The sparse solvers that keep nothing between calls. A descriptor is recorded as its index base.
#define CUPORT_SPARSE_SOLVER_OPERANDS(_, T, R)                                                     \
  _(Extent, n) _(Extent, count) _(Option, cusparseMatDescr_t, base) _(Read, T, values)             \
  _(Read, int, offsets) _(Read, int, columns) _(Read, T, b) _(Option, R, tolerance)                \
  _(Option, int, reorder) _(Written, T, x) _(Result, int, singularity, .is_on_host = true)
#define CUPORT_SPARSE_SOLVERS_IN(ROW, _, P, T, R)                                                  \
  ROW(cusolverSp##P##csrlsvchol, , sparse_solver, CUPORT_SPARSE_SOLVER_OPERANDS(_, T, R))          \
  ROW(cusolverSp##P##csrlsvqr, , sparse_solver, CUPORT_SPARSE_SOLVER_OPERANDS(_, T, R))
#define CUPORT_SPARSE_SOLVER_ROUTINES(ROW, _)                                                      \
  CUPORT_SPARSE_SOLVERS_IN(ROW, _, S, float, float)                                                \
  CUPORT_SPARSE_SOLVERS_IN(ROW, _, D, double, double)                                              \
  CUPORT_SPARSE_SOLVERS_IN(ROW, _, C, cuComplex, float)                                            \
  CUPORT_SPARSE_SOLVERS_IN(ROW, _, Z, cuDoubleComplex, double)
// clang-format on

namespace cuport::libraries {

// The operands of a row of CUPORT_SPARSE_ROUTINES.
struct FlatProduct {
#define CUPORT_FIELD(type, role, is_written, name, ...) std::type_identity_t<type> name = {};
#define CUPORT_FIELDS_OF(kind, ...) CUPORT_OPERAND_##kind(CUPORT_FIELD, __VA_ARGS__)
  CUPORT_SPARSE_OPERANDS(CUPORT_FIELDS_OF, Read, Read)
#undef CUPORT_FIELD

  std::vector<void*> addresses() {
#define CUPORT_FIELD(type, role, is_written, name, ...) static_cast<void*>(&name),
    return {CUPORT_SPARSE_OPERANDS(CUPORT_FIELDS_OF, Read, Read)};
#undef CUPORT_FIELD
#undef CUPORT_FIELDS_OF
  }
};

} // namespace cuport::libraries
