// The rows of those routines of cuSPARSE and cuSOLVER that are recorded as a whole under real CUDA.
#pragma once

#include <cuport/routine_rows.h>
#include <cusolverDn.h>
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
// so that is recorded as null.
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
#define CUPORT_SOLVER_ROUTINES(ROW, _)                                                             \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, S, float, ormqr, orgqr)                                        \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, D, double, ormqr, orgqr)                                       \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, C, cuComplex, unmqr, ungqr)                                    \
  CUPORT_SOLVER_ROUTINES_IN(ROW, _, Z, cuDoubleComplex, unmqr, ungqr)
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
