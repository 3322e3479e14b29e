// The rows of those routines of cuSPARSE that are recorded as a whole under real CUDA.
//
// A row has the routine's own parameters, with each descriptor spelled out as the macros below
// have it. A descriptor of a routine's state has no operands, and the buffer is recorded as null.
// The stages that prepare a call are not recorded: its replay runs them again.
#pragma once

#include <cuport/routine_rows.h>
#include <cusparse.h>

// clang-format off
#define CUPORT_FLAT_VALUES(_, Use, x) _(Option, cudaDataType, x##_type) _(Use, void, x, .typed_by = #x "_type")
// `Indexed` says whether the routine writes the indices.
#define CUPORT_FLAT_SPARSE(_, Indexed, Use, x)                                                     \
  _(Option, cusparseFormat_t, x##_format) _(Extent64, x##_rows) _(Extent64, x##_columns)           \
  _(Extent64, x##_count) _(Option, cusparseIndexType_t, x##_major_type)                            \
  _(Option, cusparseIndexType_t, x##_minor_type) _(Option, cusparseIndexBase_t, x##_base)          \
  _(Option, cusparseFillMode_t, x##_fill) _(Option, cusparseDiagType_t, x##_diagonal)              \
  _(Extent, x##_batches) _(Extent64, x##_major_stride) _(Extent64, x##_stride)                     \
  _(Indexed, int, x##_major) _(Indexed, int, x##_minor) CUPORT_FLAT_VALUES(_, Use, x)
#define CUPORT_FLAT_DENSE(_, Use, x)                                                               \
  _(Extent64, x##_rows) _(Extent64, x##_columns) _(Extent64, x##_leading)                          \
  _(Option, cusparseOrder_t, x##_order) _(Extent, x##_batches) _(Extent64, x##_stride)             \
  CUPORT_FLAT_VALUES(_, Use, x)
#define CUPORT_FLAT_SPARSE_VECTOR(_, Use, x)                                                       \
  _(Extent64, x##_size) _(Extent64, x##_count) _(Option, cusparseIndexType_t, x##_index_type)      \
  _(Option, cusparseIndexBase_t, x##_base) _(Read, int, x##_indices) CUPORT_FLAT_VALUES(_, Use, x)
#define CUPORT_FLAT_VECTOR(_, Use, x) _(Extent64, x##_size) CUPORT_FLAT_VALUES(_, Use, x)
// A cusparseMatDescr_t.
#define CUPORT_FLAT_BASE(_, x) _(Option, cusparseIndexBase_t, x##_base)

// Operands that go together.
#define CUPORT_FLAT_OP(_, x) _(Option, cusparseOperation_t, op_##x)
#define CUPORT_FLAT_SCALAR(_, x, of) _(Scalar, void, x, .typed_by = #of)
#define CUPORT_FLAT_PRODUCT(_) CUPORT_FLAT_OP(_, a) CUPORT_FLAT_OP(_, b) CUPORT_FLAT_SCALAR(_, alpha, type)
#define CUPORT_FLAT_METHOD(_) _(Option, cudaDataType, type) _(Option, int, algorithm)
#define CUPORT_FLAT_BUFFER(_) _(Option, void*, buffer)
#define CUPORT_FLAT_SIZES(_) _(Extent, m) _(Extent, n) _(Extent, count)
#define CUPORT_FLAT_SPGEMM(_, Indexed)                                                             \
  CUPORT_FLAT_PRODUCT(_) CUPORT_FLAT_SPARSE(_, Read, Read, a) CUPORT_FLAT_SPARSE(_, Read, Read, b) \
  CUPORT_FLAT_SCALAR(_, beta, type) CUPORT_FLAT_SPARSE(_, Indexed, Written, c) CUPORT_FLAT_METHOD(_)
#define CUPORT_FLAT_PATTERN(_, x) _(Read, int, x##_offsets) _(Read, int, x##_columns)
#define CUPORT_FLAT_COO_SORT(_)                                                                    \
  CUPORT_FLAT_SIZES(_) _(Written, int, rows) _(Written, int, columns) _(Written, int, order)       \
  CUPORT_FLAT_BUFFER(_)
#define CUPORT_FLAT_SORT(_)                                                                        \
  CUPORT_FLAT_SIZES(_) CUPORT_FLAT_BASE(_, a) _(Read, int, offsets) _(Written, int, indices)       \
  _(Written, int, order) CUPORT_FLAT_BUFFER(_)
#define CUPORT_FLAT_FACTOR(_, T)                                                                   \
  _(Extent, m) _(Extent, count) CUPORT_FLAT_BASE(_, a) _(Written, T, a) CUPORT_FLAT_PATTERN(_, a)  \
  _(Option, cusparseSolvePolicy_t, policy) CUPORT_FLAT_BUFFER(_)

// These lists call CALL(A, routine, its number of parameters, operands).
#define CUPORT_SPARSE_CALLS_IN(CALL, A, _, P, T)                                                   \
  CALL(A, cusparse##P##nnz, 9, _(Option, cusparseDirection_t, direction) _(Extent, m) _(Extent, n) \
       CUPORT_FLAT_BASE(_, a) _(Read, T, a) _(Extent, lda) _(Written, int, counts)                 \
       _(Result, int, total))                                                                      \
  CALL(A, cusparse##P##csrgeam2, 20, _(Extent, m) _(Extent, n) _(Scalar, T, alpha)                 \
       CUPORT_FLAT_BASE(_, a) _(Extent, a_count) _(Read, T, a) CUPORT_FLAT_PATTERN(_, a)           \
       _(Scalar, T, beta) CUPORT_FLAT_BASE(_, b) _(Extent, b_count) _(Read, T, b)                  \
       CUPORT_FLAT_PATTERN(_, b) CUPORT_FLAT_BASE(_, c) _(Written, T, c) _(Read, int, c_offsets)   \
       _(Written, int, c_columns) CUPORT_FLAT_BUFFER(_))                                           \
  CALL(A, cusparse##P##csrilu02, 10, CUPORT_FLAT_FACTOR(_, T))                                     \
  CALL(A, cusparse##P##csric02, 10, CUPORT_FLAT_FACTOR(_, T))
#define CUPORT_SPARSE_CALLS(CALL, A, _)                                                            \
  CALL(A, cusparseSpMV, 10, CUPORT_FLAT_OP(_, a) CUPORT_FLAT_SCALAR(_, alpha, type)                \
       CUPORT_FLAT_SPARSE(_, Read, Read, a) CUPORT_FLAT_VECTOR(_, Read, x)                         \
       CUPORT_FLAT_SCALAR(_, beta, type) CUPORT_FLAT_VECTOR(_, Written, y) CUPORT_FLAT_METHOD(_)   \
       CUPORT_FLAT_BUFFER(_))                                                                      \
  CALL(A, cusparseSpMM, 11, CUPORT_FLAT_PRODUCT(_) CUPORT_FLAT_SPARSE(_, Read, Read, a)            \
       CUPORT_FLAT_DENSE(_, Read, b) CUPORT_FLAT_SCALAR(_, beta, type)                             \
       CUPORT_FLAT_DENSE(_, Written, c) CUPORT_FLAT_METHOD(_) CUPORT_FLAT_BUFFER(_))               \
  CALL(A, cusparseSDDMM, 11, CUPORT_FLAT_PRODUCT(_) CUPORT_FLAT_DENSE(_, Read, a)                  \
       CUPORT_FLAT_DENSE(_, Read, b) CUPORT_FLAT_SCALAR(_, beta, type)                             \
       CUPORT_FLAT_SPARSE(_, Read, Written, c) CUPORT_FLAT_METHOD(_) CUPORT_FLAT_BUFFER(_))        \
  CALL(A, cusparseSpGEMM_copy, 11, CUPORT_FLAT_SPGEMM(_, Written))                                 \
  CALL(A, cusparseSpGEMMreuse_compute, 11, CUPORT_FLAT_SPGEMM(_, Read))                            \
  CALL(A, cusparseSpSV_solve, 9, CUPORT_FLAT_OP(_, a) CUPORT_FLAT_SCALAR(_, alpha, type)           \
       CUPORT_FLAT_SPARSE(_, Read, Read, a) CUPORT_FLAT_VECTOR(_, Read, x)                         \
       CUPORT_FLAT_VECTOR(_, Written, y) CUPORT_FLAT_METHOD(_))                                    \
  CALL(A, cusparseSpSM_solve, 10, CUPORT_FLAT_PRODUCT(_) CUPORT_FLAT_SPARSE(_, Read, Read, a)      \
       CUPORT_FLAT_DENSE(_, Read, b) CUPORT_FLAT_DENSE(_, Written, c) CUPORT_FLAT_METHOD(_))       \
  CALL(A, cusparseAxpby, 5, CUPORT_FLAT_SCALAR(_, alpha, y_type)                                   \
       CUPORT_FLAT_SPARSE_VECTOR(_, Read, x) CUPORT_FLAT_SCALAR(_, beta, y_type)                   \
       CUPORT_FLAT_VECTOR(_, Written, y))                                                          \
  CALL(A, cusparseGather, 3, CUPORT_FLAT_VECTOR(_, Read, y) CUPORT_FLAT_SPARSE_VECTOR(_, Written, x)) \
  CALL(A, cusparseScatter, 3, CUPORT_FLAT_SPARSE_VECTOR(_, Read, x) CUPORT_FLAT_VECTOR(_, Written, y)) \
  CALL(A, cusparseRot, 5, CUPORT_FLAT_SCALAR(_, c, y_type) CUPORT_FLAT_SCALAR(_, s, y_type)        \
       CUPORT_FLAT_SPARSE_VECTOR(_, Written, x) CUPORT_FLAT_VECTOR(_, Written, y))                 \
  CALL(A, cusparseSpVV, 7, CUPORT_FLAT_OP(_, x) CUPORT_FLAT_SPARSE_VECTOR(_, Read, x)              \
       CUPORT_FLAT_VECTOR(_, Read, y) _(Result, void, result, .typed_by = "type")                  \
       _(Option, cudaDataType, type) CUPORT_FLAT_BUFFER(_))                                        \
  CALL(A, cusparseSparseToDense, 5, CUPORT_FLAT_SPARSE(_, Read, Read, a)                           \
       CUPORT_FLAT_DENSE(_, Written, b) _(Option, int, algorithm) CUPORT_FLAT_BUFFER(_))           \
  CALL(A, cusparseDenseToSparse_convert, 5, CUPORT_FLAT_DENSE(_, Read, a)                          \
       CUPORT_FLAT_SPARSE(_, Written, Written, b) _(Option, int, algorithm) CUPORT_FLAT_BUFFER(_)) \
  CALL(A, cusparseCsr2cscEx2, 15, CUPORT_FLAT_SIZES(_) _(Read, void, a, .typed_by = "type")        \
       CUPORT_FLAT_PATTERN(_, a) _(Written, void, b, .typed_by = "type")                           \
       _(Written, int, b_offsets) _(Written, int, b_rows) _(Option, cudaDataType, type)            \
       _(Option, cusparseAction_t, action) CUPORT_FLAT_BASE(_, a) _(Option, int, algorithm)        \
       CUPORT_FLAT_BUFFER(_))                                                                      \
  CALL(A, cusparseXcoo2csr, 6, _(Read, int, rows) _(Extent, count) _(Extent, m)                    \
       _(Written, int, offsets) CUPORT_FLAT_BASE(_, a))                                            \
  CALL(A, cusparseXcsr2coo, 6, _(Read, int, offsets) _(Extent, count) _(Extent, m)                 \
       _(Written, int, rows) CUPORT_FLAT_BASE(_, a))                                               \
  CALL(A, cusparseCreateIdentityPermutation, 3, _(Extent, count) _(Written, int, order))           \
  CALL(A, cusparseXcoosortByRow, 8, CUPORT_FLAT_COO_SORT(_))                                       \
  CALL(A, cusparseXcoosortByColumn, 8, CUPORT_FLAT_COO_SORT(_))                                    \
  CALL(A, cusparseXcsrsort, 9, CUPORT_FLAT_SORT(_))                                                \
  CALL(A, cusparseXcscsort, 9, CUPORT_FLAT_SORT(_))                                                \
  CALL(A, cusparseXcsrgeam2Nnz, 15, _(Extent, m) _(Extent, n) CUPORT_FLAT_BASE(_, a)               \
       _(Extent, a_count) CUPORT_FLAT_PATTERN(_, a) CUPORT_FLAT_BASE(_, b) _(Extent, b_count)      \
       CUPORT_FLAT_PATTERN(_, b) CUPORT_FLAT_BASE(_, c) _(Written, int, c_offsets)                 \
       _(Result, int, c_count) CUPORT_FLAT_BUFFER(_))                                              \
  CUPORT_SPARSE_CALLS_IN(CALL, A, _, S, float) CUPORT_SPARSE_CALLS_IN(CALL, A, _, D, double)       \
  CUPORT_SPARSE_CALLS_IN(CALL, A, _, C, cuComplex)                                                 \
  CUPORT_SPARSE_CALLS_IN(CALL, A, _, Z, cuDoubleComplex)

#define CUPORT_SPARSE_ROW(ROW, name, count, ...) ROW(name, _flat, sparse, __VA_ARGS__)
#define CUPORT_FLAT_SPARSE_ROUTINES(ROW, _) CUPORT_SPARSE_CALLS(CUPORT_SPARSE_ROW, ROW, _)
// clang-format on

#include <type_traits>

namespace cuport::libraries {

template <class T, class... Options>
concept IsOneOf = (std::is_same_v<T, Options> || ...);

template <class T>
concept SparseState = IsOneOf<T, cusparseSpSVDescr_t, cusparseSpSMDescr_t, cusparseSpGEMMDescr_t,
                              csrilu02Info_t, csric02Info_t>;

// The operands of each macro for a descriptor. They have `each(f)`, which calls f with every one.
#define CUPORT_FIELD(type, role, is_written, name, ...) std::type_identity_t<type> name = {};
#define CUPORT_VISIT(type, role, is_written, name, ...) visit(name);
#define CUPORT_FIELDS(kind, ...) CUPORT_OPERAND_##kind(CUPORT_FIELD, __VA_ARGS__)
#define CUPORT_VISITS(kind, ...) CUPORT_OPERAND_##kind(CUPORT_VISIT, __VA_ARGS__)
#define CUPORT_FLAT_STRUCT(Name, OPERANDS, ...)                                                    \
  struct Name {                                                                                    \
    OPERANDS(CUPORT_FIELDS, __VA_ARGS__, x)                                                        \
    void each(const auto& visit) { OPERANDS(CUPORT_VISITS, __VA_ARGS__, x) }                       \
  };
CUPORT_FLAT_STRUCT(FlatSparse, CUPORT_FLAT_SPARSE, Written, Written)
CUPORT_FLAT_STRUCT(FlatDense, CUPORT_FLAT_DENSE, Written)
CUPORT_FLAT_STRUCT(FlatSparseVector, CUPORT_FLAT_SPARSE_VECTOR, Written)
CUPORT_FLAT_STRUCT(FlatVector, CUPORT_FLAT_VECTOR, Written)
#undef CUPORT_FLAT_STRUCT
#undef CUPORT_VISITS
#undef CUPORT_FIELDS
#undef CUPORT_VISIT
#undef CUPORT_FIELD

} // namespace cuport::libraries
