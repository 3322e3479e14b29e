// cuBLAS's routines, one row each, as routine_rows.h describes. Each list goes with the file of
// libraries/blas/api/ that has its bodies. Recordings hold a routine's symbol and its operands in
// this order.
//
// T is the element type, P its letter, and R the type of its real part. E is the kind of operand
// that sizes are, and W what that adds to the symbol: nothing, or _64.
#ifndef CUPORT_BLAS_ROUTINES_H_
#define CUPORT_BLAS_ROUTINES_H_

#include <cuport/routine_rows.h>

// clang-format off
#define CUPORT_EACH_WIDTH(LIST, ROW, _) LIST(ROW, _, Extent, ) LIST(ROW, _, Extent64, _64)
#define CUPORT_INDEX_FOR_Extent int
#define CUPORT_INDEX_FOR_Extent64 int64_t
#define CUPORT_EACH_REAL(LIST, ...)                                                                \
  LIST(__VA_ARGS__, float, S, float) LIST(__VA_ARGS__, double, D, double)
#define CUPORT_EACH_COMPLEX(LIST, ...)                                                             \
  LIST(__VA_ARGS__, cuComplex, C, float) LIST(__VA_ARGS__, cuDoubleComplex, Z, double)
#define CUPORT_EACH_TYPE(...) CUPORT_EACH_REAL(__VA_ARGS__) CUPORT_EACH_COMPLEX(__VA_ARGS__)

// Operands that go together.
#define CUPORT_ROW_TYPED(_, kind, x)                                                               \
  _(kind, void, x, .typed_by = "type_" #x) _(Option, cudaDataType, type_##x)
#define CUPORT_ROW_SHAPE_OF_A(_)                                                                   \
  _(Option, cublasFillMode_t, fill) _(Option, cublasOperation_t, op)                               \
      _(Option, cublasDiagType_t, diag)
#define CUPORT_ROW_PRODUCT(_, E)                                                                   \
  _(Option, cublasOperation_t, op_a) _(Option, cublasOperation_t, op_b) _(E, m) _(E, n) _(E, k)
#define CUPORT_ROW_ACCUMULATE(_, E, T)                                                             \
  _(Read, T, x) _(E, incx) _(Scalar, T, beta) _(Written, T, y) _(E, incy)
#define CUPORT_ROW_COMPUTED(_, x)                                                                  \
  _(Scalar, void, x, .typed_by = "type_c", .has_compute_type = true)
#define CUPORT_ROW_ARITHMETIC(_)                                                                   \
  _(ComputeType, cublasComputeType_t, compute) _(Option, cublasGemmAlgo_t, algorithm)

#define CUPORT_BLAS_REDUCTIONS(ROW, _, E, W, T, P, R, p)                                           \
  ROW(cublasI##p##amax, _v2##W, amax, _(E, n) _(Read, T, x) _(E, incx)                             \
      _(Result, CUPORT_INDEX_FOR_##E, result))                                                     \
  ROW(cublasI##p##amin, _v2##W, amin, _(E, n) _(Read, T, x) _(E, incx)                             \
      _(Result, CUPORT_INDEX_FOR_##E, result))                                                     \
  ROW(cublas##P##asum, _v2##W, asum, _(E, n) _(Read, T, x) _(E, incx) _(Result, R, result))        \
  ROW(cublas##P##nrm2, _v2##W, nrm2, _(E, n) _(Read, T, x) _(E, incx) _(Result, R, result))
#define CUPORT_BLAS_DOT(ROW, _, E, W, T, name, operation)                                          \
  ROW(name, _v2##W, operation, _(E, n) _(Read, T, x) _(E, incx) _(Read, T, y) _(E, incy)           \
      _(Result, T, result))
#define CUPORT_BLAS_SCAL(ROW, _, E, W, T, P, F)                                                    \
  ROW(cublas##P##scal, _v2##W, scal, _(E, n) _(Scalar, F, alpha) _(Written, T, x) _(E, incx))
#define CUPORT_BLAS_UPDATES(ROW, _, E, W, T, P, R)                                                 \
  CUPORT_BLAS_SCAL(ROW, _, E, W, T, P, T)                                                          \
  ROW(cublas##P##axpy, _v2##W, axpy, _(E, n) _(Scalar, T, alpha) _(Read, T, x) _(E, incx)          \
      _(Written, T, y) _(E, incy))                                                                 \
  ROW(cublas##P##copy, _v2##W, copy, _(E, n) _(Read, T, x) _(E, incx) _(Written, T, y) _(E, incy)) \
  ROW(cublas##P##swap, _v2##W, swap, _(E, n) _(Written, T, x) _(E, incx) _(Written, T, y)          \
      _(E, incy))
#define CUPORT_BLAS_LEVEL1(ROW, _, E, W)                                                           \
  CUPORT_BLAS_REDUCTIONS(ROW, _, E, W, float, S, float, s)                                         \
  CUPORT_BLAS_REDUCTIONS(ROW, _, E, W, double, D, double, d)                                       \
  CUPORT_BLAS_REDUCTIONS(ROW, _, E, W, cuComplex, Sc, float, c)                                    \
  CUPORT_BLAS_REDUCTIONS(ROW, _, E, W, cuDoubleComplex, Dz, double, z)                             \
  CUPORT_BLAS_DOT(ROW, _, E, W, float, cublasSdot, dot)                                            \
  CUPORT_BLAS_DOT(ROW, _, E, W, double, cublasDdot, dot)                                           \
  CUPORT_BLAS_DOT(ROW, _, E, W, cuComplex, cublasCdotu, dot)                                       \
  CUPORT_BLAS_DOT(ROW, _, E, W, cuComplex, cublasCdotc, dotc)                                      \
  CUPORT_BLAS_DOT(ROW, _, E, W, cuDoubleComplex, cublasZdotu, dot)                                 \
  CUPORT_BLAS_DOT(ROW, _, E, W, cuDoubleComplex, cublasZdotc, dotc)                                \
  CUPORT_EACH_TYPE(CUPORT_BLAS_UPDATES, ROW, _, E, W)                                              \
  CUPORT_BLAS_SCAL(ROW, _, E, W, cuComplex, Cs, float)                                             \
  CUPORT_BLAS_SCAL(ROW, _, E, W, cuDoubleComplex, Zd, double)                                      \
  ROW(cublasIamaxEx, W, amax, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                      \
      _(Result, CUPORT_INDEX_FOR_##E, result))                                                     \
  ROW(cublasIaminEx, W, amin, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                      \
      _(Result, CUPORT_INDEX_FOR_##E, result))                                                     \
  ROW(cublasAsumEx, W, asum, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                       \
      CUPORT_ROW_TYPED(_, Result, result) _(Option, cudaDataType, execution))                      \
  ROW(cublasNrm2Ex, W, nrm2, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                       \
      CUPORT_ROW_TYPED(_, Result, result) _(Option, cudaDataType, execution))                      \
  ROW(cublasDotEx, W, dot, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                         \
      CUPORT_ROW_TYPED(_, Read, y) _(E, incy) CUPORT_ROW_TYPED(_, Result, result)                  \
      _(Option, cudaDataType, execution))                                                          \
  ROW(cublasDotcEx, W, dotc, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                       \
      CUPORT_ROW_TYPED(_, Read, y) _(E, incy) CUPORT_ROW_TYPED(_, Result, result)                  \
      _(Option, cudaDataType, execution))                                                          \
  ROW(cublasScalEx, W, scal, _(E, n) CUPORT_ROW_TYPED(_, Scalar, alpha)                            \
      CUPORT_ROW_TYPED(_, Written, x) _(E, incx) _(Option, cudaDataType, execution))               \
  ROW(cublasAxpyEx, W, axpy, _(E, n) CUPORT_ROW_TYPED(_, Scalar, alpha)                            \
      CUPORT_ROW_TYPED(_, Read, x) _(E, incx) CUPORT_ROW_TYPED(_, Written, y) _(E, incy)           \
      _(Option, cudaDataType, execution))                                                          \
  ROW(cublasCopyEx, W, copy, _(E, n) CUPORT_ROW_TYPED(_, Read, x) _(E, incx)                       \
      CUPORT_ROW_TYPED(_, Written, y) _(E, incy))                                                  \
  ROW(cublasSwapEx, W, swap, _(E, n) CUPORT_ROW_TYPED(_, Written, x) _(E, incx)                    \
      CUPORT_ROW_TYPED(_, Written, y) _(E, incy))

#define CUPORT_BLAS_ROT(ROW, _, E, W, T, P, R, F)                                                  \
  ROW(cublas##P##rot, _v2##W, rot, _(E, n) _(Written, T, x) _(E, incx) _(Written, T, y) _(E, incy) \
      _(Scalar, R, c) _(Scalar, F, s))
#define CUPORT_BLAS_ROT_OF_ONE_TYPE(ROW, _, E, W, T, P, R)                                         \
  CUPORT_BLAS_ROT(ROW, _, E, W, T, P, R, T)
#define CUPORT_BLAS_ROTM(ROW, _, E, W, T, P, R)                                                    \
  ROW(cublas##P##rotm, _v2##W, rotm, _(E, n) _(Written, T, x) _(E, incx) _(Written, T, y)          \
      _(E, incy) _(Scalar, T, param, .count = 5))
#define CUPORT_BLAS_ROTATIONS(ROW, _, E, W)                                                        \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ROT_OF_ONE_TYPE, ROW, _, E, W)                                      \
  CUPORT_BLAS_ROT(ROW, _, E, W, cuComplex, Cs, float, float)                                       \
  CUPORT_BLAS_ROT(ROW, _, E, W, cuDoubleComplex, Zd, double, double)                               \
  CUPORT_EACH_REAL(CUPORT_BLAS_ROTM, ROW, _, E, W)                                                 \
  ROW(cublasRotEx, W, rot, _(E, n) CUPORT_ROW_TYPED(_, Written, x) _(E, incx)                      \
      CUPORT_ROW_TYPED(_, Written, y) _(E, incy) _(Scalar, void, c, .typed_by = "type_s")          \
      CUPORT_ROW_TYPED(_, Scalar, s) _(Option, cudaDataType, execution))                           \
  ROW(cublasRotmEx, W, rotm, _(E, n) CUPORT_ROW_TYPED(_, Written, x) _(E, incx)                    \
      CUPORT_ROW_TYPED(_, Written, y) _(E, incy)                                                   \
      _(Scalar, void, param, .count = 5, .typed_by = "type_param")                                 \
      _(Option, cudaDataType, type_param) _(Option, cudaDataType, execution))
#define CUPORT_BLAS_ROTG(ROW, _, T, P, R)                                                          \
  ROW(cublas##P##rotg, _v2, rotg, _(Result, T, a) _(Result, T, b) _(Result, R, c) _(Result, T, s))
#define CUPORT_BLAS_ROTMG(ROW, _, T, P, R)                                                         \
  ROW(cublas##P##rotmg, _v2, rotmg, _(Result, T, d1) _(Result, T, d2) _(Result, T, x1)             \
      _(Scalar, T, y1) _(Result, T, param, .count = 5))
#define CUPORT_BLAS_CONSTRUCTIONS(ROW, _)                                                          \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ROTG, ROW, _) CUPORT_EACH_REAL(CUPORT_BLAS_ROTMG, ROW, _)           \
  ROW(cublasRotgEx, , rotg, _(Result, void, a, .typed_by = "type_b")                               \
      CUPORT_ROW_TYPED(_, Result, b) _(Result, void, c, .typed_by = "type_s")                      \
      CUPORT_ROW_TYPED(_, Result, s) _(Option, cudaDataType, execution))                           \
  ROW(cublasRotmgEx, , rotmg, CUPORT_ROW_TYPED(_, Result, d1) CUPORT_ROW_TYPED(_, Result, d2)      \
      CUPORT_ROW_TYPED(_, Result, x1) CUPORT_ROW_TYPED(_, Scalar, y1)                              \
      _(Result, void, param, .count = 5, .typed_by = "type_param")                                 \
      _(Option, cudaDataType, type_param) _(Option, cudaDataType, execution))

// Y is the type of the result, and F that of the scalars.
#define CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, T, P, Y, F)                                         \
  ROW(cublas##P##gemvBatched, W, gemv, _(Option, cublasOperation_t, op) _(E, m) _(E, n)            \
      _(Scalar, F, alpha) _(ReadBatch, T, a) _(E, lda) _(ReadBatch, T, x) _(E, incx)               \
      _(Scalar, F, beta) _(WrittenBatch, Y, y) _(E, incy) _(E, count))                             \
  ROW(cublas##P##gemvStridedBatched, W, gemv, _(Option, cublasOperation_t, op) _(E, m) _(E, n)     \
      _(Scalar, F, alpha) _(Read, T, a) _(E, lda) _(LongExtent, stride_a) _(Read, T, x) _(E, incx) \
      _(LongExtent, stride_x) _(Scalar, F, beta) _(Written, Y, y) _(E, incy)                       \
      _(LongExtent, stride_y) _(E, count))
#define CUPORT_BLAS_GER(ROW, _, E, W, T, P, ger)                                                   \
  ROW(cublas##P##ger, _v2##W, ger, _(E, m) _(E, n) _(Scalar, T, alpha) _(Read, T, x) _(E, incx)    \
      _(Read, T, y) _(E, incy) _(Written, T, a) _(E, lda))
// Symmetric or Hermitian, as the letters say.
#define CUPORT_BLAS_MIRRORED2(ROW, _, E, W, T, P, F, sy)                                           \
  ROW(cublas##P##sy##mv, _v2##W, sy##mv, _(Option, cublasFillMode_t, fill) _(E, n)                 \
      _(Scalar, T, alpha) _(Read, T, a) _(E, lda) CUPORT_ROW_ACCUMULATE(_, E, T))                  \
  ROW(cublas##P##sy##r, _v2##W, sy##r, _(Option, cublasFillMode_t, fill) _(E, n)                   \
      _(Scalar, F, alpha) _(Read, T, x) _(E, incx) _(Written, T, a) _(E, lda))                     \
  ROW(cublas##P##sy##r2, _v2##W, sy##r2, _(Option, cublasFillMode_t, fill) _(E, n)                 \
      _(Scalar, T, alpha) _(Read, T, x) _(E, incx) _(Read, T, y) _(E, incy) _(Written, T, a)       \
      _(E, lda))
#define CUPORT_BLAS_COMPACT2(ROW, _, E, W, T, P, F, s)                                             \
  ROW(cublas##P##s##bmv, _v2##W, s##bmv, _(Option, cublasFillMode_t, fill) _(E, n) _(E, k)         \
      _(Scalar, T, alpha) _(Read, T, a) _(E, lda) CUPORT_ROW_ACCUMULATE(_, E, T))                  \
  ROW(cublas##P##s##pmv, _v2##W, s##pmv, _(Option, cublasFillMode_t, fill) _(E, n)                 \
      _(Scalar, T, alpha) _(Read, T, a) CUPORT_ROW_ACCUMULATE(_, E, T))                            \
  ROW(cublas##P##s##pr, _v2##W, s##pr, _(Option, cublasFillMode_t, fill) _(E, n)                   \
      _(Scalar, F, alpha) _(Read, T, x) _(E, incx) _(Written, T, a))                               \
  ROW(cublas##P##s##pr2, _v2##W, s##pr2, _(Option, cublasFillMode_t, fill) _(E, n)                 \
      _(Scalar, T, alpha) _(Read, T, x) _(E, incx) _(Read, T, y) _(E, incy) _(Written, T, a))
#define CUPORT_BLAS_ANY2(ROW, _, E, W, T, P, R)                                                    \
  CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, T, P, T, T)                                               \
  CUPORT_BLAS_MIRRORED2(ROW, _, E, W, T, P, T, sy)                                                 \
  ROW(cublas##P##gemv, _v2##W, gemv, _(Option, cublasOperation_t, op) _(E, m) _(E, n)              \
      _(Scalar, T, alpha) _(Read, T, a) _(E, lda) CUPORT_ROW_ACCUMULATE(_, E, T))                  \
  ROW(cublas##P##gbmv, _v2##W, gbmv, _(Option, cublasOperation_t, op) _(E, m) _(E, n) _(E, kl)     \
      _(E, ku) _(Scalar, T, alpha) _(Read, T, a) _(E, lda) CUPORT_ROW_ACCUMULATE(_, E, T))
#define CUPORT_BLAS_REAL2(ROW, _, E, W, T, P, R)                                                   \
  CUPORT_BLAS_GER(ROW, _, E, W, T, P, ger) CUPORT_BLAS_COMPACT2(ROW, _, E, W, T, P, T, s)
#define CUPORT_BLAS_COMPLEX2(ROW, _, E, W, T, P, R)                                                \
  CUPORT_BLAS_GER(ROW, _, E, W, T, P, geru) CUPORT_BLAS_GER(ROW, _, E, W, T, P, gerc)              \
      CUPORT_BLAS_MIRRORED2(ROW, _, E, W, T, P, R, he)                                             \
      CUPORT_BLAS_COMPACT2(ROW, _, E, W, T, P, R, h)
#define CUPORT_BLAS_LEVEL2(ROW, _, E, W)                                                           \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ANY2, ROW, _, E, W)                                                 \
      CUPORT_EACH_REAL(CUPORT_BLAS_REAL2, ROW, _, E, W)                                            \
      CUPORT_EACH_COMPLEX(CUPORT_BLAS_COMPLEX2, ROW, _, E, W)                                      \
  CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, struct __half, HSH, struct __half, float)                 \
  CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, struct __half, HSS, float, float)                         \
  CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, struct __nv_bfloat16, TST, struct __nv_bfloat16, float)   \
  CUPORT_BLAS_GEMV_BATCHES(ROW, _, E, W, struct __nv_bfloat16, TSS, float, float)

#define CUPORT_BLAS_TRIANGULAR2(ROW, _, E, W, T, P, mv)                                            \
  ROW(cublas##P##tr##mv, _v2##W, tr##mv, CUPORT_ROW_SHAPE_OF_A(_) _(E, n) _(Read, T, a) _(E, lda)  \
      _(Written, T, x) _(E, incx))                                                                 \
  ROW(cublas##P##tb##mv, _v2##W, tb##mv, CUPORT_ROW_SHAPE_OF_A(_) _(E, n) _(E, k) _(Read, T, a)    \
      _(E, lda) _(Written, T, x) _(E, incx))                                                       \
  ROW(cublas##P##tp##mv, _v2##W, tp##mv, CUPORT_ROW_SHAPE_OF_A(_) _(E, n) _(Read, T, a)            \
      _(Written, T, x) _(E, incx))
#define CUPORT_BLAS_ANY_TRIANGULAR(ROW, _, E, W, T, P, R)                                          \
  CUPORT_BLAS_TRIANGULAR2(ROW, _, E, W, T, P, mv) CUPORT_BLAS_TRIANGULAR2(ROW, _, E, W, T, P, sv)  \
  ROW(cublas##P##trmm, _v2##W, trmm, _(Option, cublasSideMode_t, side) CUPORT_ROW_SHAPE_OF_A(_)    \
      _(E, m) _(E, n) _(Scalar, T, alpha) _(Read, T, a) _(E, lda) _(Read, T, b) _(E, ldb)          \
      _(Written, T, c) _(E, ldc))                                                                  \
  ROW(cublas##P##trsm, _v2##W, trsm, _(Option, cublasSideMode_t, side) CUPORT_ROW_SHAPE_OF_A(_)    \
      _(E, m) _(E, n) _(Scalar, T, alpha) _(Read, T, a) _(E, lda) _(Written, T, b) _(E, ldb))      \
  ROW(cublas##P##trsmBatched, W, trsm, _(Option, cublasSideMode_t, side) CUPORT_ROW_SHAPE_OF_A(_)  \
      _(E, m) _(E, n) _(Scalar, T, alpha) _(ReadBatch, T, a) _(E, lda) _(WrittenBatch, T, b)       \
      _(E, ldb) _(E, count))
#define CUPORT_BLAS_TRIANGULAR(ROW, _, E, W)                                                       \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ANY_TRIANGULAR, ROW, _, E, W)
#define CUPORT_BLAS_PACKING(ROW, _, T, P, R)                                                       \
  ROW(cublas##P##tpttr, , tpttr, _(Option, cublasFillMode_t, fill) _(Extent, n) _(Read, T, packed) \
      _(Written, T, a) _(Extent, lda))                                                             \
  ROW(cublas##P##trttp, , trttp, _(Option, cublasFillMode_t, fill) _(Extent, n) _(Read, T, a)      \
      _(Extent, lda) _(Written, T, packed))

#define CUPORT_BLAS_MIRRORED3(ROW, _, E, W, T, P, F, sy)                                           \
  ROW(cublas##P##sy##mm, _v2##W, sy##mm, _(Option, cublasSideMode_t, side)                         \
      _(Option, cublasFillMode_t, fill) _(E, m) _(E, n) _(Scalar, T, alpha) _(Read, T, a)          \
      _(E, lda) _(Read, T, b) _(E, ldb) _(Scalar, T, beta) _(Written, T, c) _(E, ldc))             \
  ROW(cublas##P##sy##rk, _v2##W, sy##rk, _(Option, cublasFillMode_t, fill)                         \
      _(Option, cublasOperation_t, op) _(E, n) _(E, k) _(Scalar, F, alpha) _(Read, T, a) _(E, lda) \
      _(Scalar, F, beta) _(Written, T, c) _(E, ldc))                                               \
  ROW(cublas##P##sy##r2k, _v2##W, sy##r2k, _(Option, cublasFillMode_t, fill)                       \
      _(Option, cublasOperation_t, op) _(E, n) _(E, k) _(Scalar, T, alpha) _(Read, T, a) _(E, lda) \
      _(Read, T, b) _(E, ldb) _(Scalar, F, beta) _(Written, T, c) _(E, ldc))                       \
  ROW(cublas##P##sy##rkx, W, sy##rkx, _(Option, cublasFillMode_t, fill)                            \
      _(Option, cublasOperation_t, op) _(E, n) _(E, k) _(Scalar, T, alpha) _(Read, T, a) _(E, lda) \
      _(Read, T, b) _(E, ldb) _(Scalar, F, beta) _(Written, T, c) _(E, ldc))
#define CUPORT_BLAS_ANY3(ROW, _, E, W, T, P, R)                                                    \
  CUPORT_BLAS_MIRRORED3(ROW, _, E, W, T, P, T, sy)                                                 \
  ROW(cublas##P##geam, W, geam, _(Option, cublasOperation_t, op_a)                                 \
      _(Option, cublasOperation_t, op_b) _(E, m) _(E, n) _(Scalar, T, alpha) _(Read, T, a)         \
      _(E, lda) _(Scalar, T, beta) _(Read, T, b) _(E, ldb) _(Written, T, c) _(E, ldc))             \
  ROW(cublas##P##dgmm, W, dgmm, _(Option, cublasSideMode_t, side) _(E, m) _(E, n) _(Read, T, a)    \
      _(E, lda) _(Read, T, x) _(E, incx) _(Written, T, c) _(E, ldc))
#define CUPORT_BLAS_COMPLEX3(ROW, _, E, W, T, P, R)                                                \
  CUPORT_BLAS_MIRRORED3(ROW, _, E, W, T, P, R, he)
#define CUPORT_BLAS_RANK_EX(ROW, _, E, W, F, syrk, Ex)                                             \
  ROW(cublasC##syrk##Ex, W, syrk, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(E, n) _(E, k) _(Scalar, F, alpha)                         \
      CUPORT_ROW_TYPED(_, Read, a) _(E, lda) _(Scalar, F, beta) CUPORT_ROW_TYPED(_, Written, c)    \
      _(E, ldc))
#define CUPORT_BLAS_LEVEL3(ROW, _, E, W)                                                           \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ANY3, ROW, _, E, W)                                                 \
      CUPORT_EACH_COMPLEX(CUPORT_BLAS_COMPLEX3, ROW, _, E, W)                                      \
  CUPORT_BLAS_RANK_EX(ROW, _, E, W, cuComplex, syrk, Ex)                                           \
  CUPORT_BLAS_RANK_EX(ROW, _, E, W, cuComplex, syrk, 3mEx)                                         \
  CUPORT_BLAS_RANK_EX(ROW, _, E, W, float, herk, Ex)                                               \
  CUPORT_BLAS_RANK_EX(ROW, _, E, W, float, herk, 3mEx)

#define CUPORT_BLAS_ONE_GEMM(ROW, _, E, T, name, suffix)                                           \
  ROW(name, suffix, gemm, CUPORT_ROW_PRODUCT(_, E) _(Scalar, T, alpha) _(Read, T, a) _(E, lda)     \
      _(Read, T, b) _(E, ldb) _(Scalar, T, beta) _(Written, T, c) _(E, ldc))
#define CUPORT_BLAS_GEMM_BATCHES(ROW, _, E, W, T, name)                                            \
  ROW(name##Batched, W, gemm, CUPORT_ROW_PRODUCT(_, E) _(Scalar, T, alpha) _(ReadBatch, T, a)      \
      _(E, lda) _(ReadBatch, T, b) _(E, ldb) _(Scalar, T, beta) _(WrittenBatch, T, c) _(E, ldc)    \
      _(E, count))                                                                                 \
  ROW(name##StridedBatched, W, gemm, CUPORT_ROW_PRODUCT(_, E) _(Scalar, T, alpha) _(Read, T, a)    \
      _(E, lda) _(LongExtent, stride_a) _(Read, T, b) _(E, ldb) _(LongExtent, stride_b)            \
      _(Scalar, T, beta) _(Written, T, c) _(E, ldc) _(LongExtent, stride_c) _(E, count))
#define CUPORT_BLAS_ANY_GEMM(ROW, _, E, W, T, P, R)                                                \
  CUPORT_BLAS_ONE_GEMM(ROW, _, E, T, cublas##P##gemm, _v2##W)                                      \
  CUPORT_BLAS_GEMM_BATCHES(ROW, _, E, W, T, cublas##P##gemm)
#define CUPORT_BLAS_SINGLE_GEMM_EX(ROW, _, E, W, F, name)                                          \
  ROW(name, W, gemm, CUPORT_ROW_PRODUCT(_, E) _(Scalar, F, alpha) CUPORT_ROW_TYPED(_, Read, a)     \
      _(E, lda) CUPORT_ROW_TYPED(_, Read, b) _(E, ldb) _(Scalar, F, beta)                          \
      CUPORT_ROW_TYPED(_, Written, c) _(E, ldc))
#define CUPORT_BLAS_GEMM(ROW, _, E, W)                                                             \
  CUPORT_EACH_TYPE(CUPORT_BLAS_ANY_GEMM, ROW, _, E, W)                                             \
  CUPORT_BLAS_ONE_GEMM(ROW, _, E, struct __half, cublasHgemm, W)                                   \
  CUPORT_BLAS_ONE_GEMM(ROW, _, E, cuComplex, cublasCgemm3m, W)                                     \
  CUPORT_BLAS_ONE_GEMM(ROW, _, E, cuDoubleComplex, cublasZgemm3m, W)                               \
  CUPORT_BLAS_GEMM_BATCHES(ROW, _, E, W, struct __half, cublasHgemm)                               \
  CUPORT_BLAS_GEMM_BATCHES(ROW, _, E, W, cuComplex, cublasCgemm3m)                                 \
  CUPORT_BLAS_SINGLE_GEMM_EX(ROW, _, E, W, float, cublasSgemmEx)                                   \
  CUPORT_BLAS_SINGLE_GEMM_EX(ROW, _, E, W, cuComplex, cublasCgemmEx)                               \
  CUPORT_BLAS_SINGLE_GEMM_EX(ROW, _, E, W, cuComplex, cublasCgemm3mEx)                             \
  ROW(cublasGemmEx, W, gemm, CUPORT_ROW_PRODUCT(_, E) CUPORT_ROW_COMPUTED(_, alpha)                \
      CUPORT_ROW_TYPED(_, Read, a) _(E, lda) CUPORT_ROW_TYPED(_, Read, b) _(E, ldb)                \
      CUPORT_ROW_COMPUTED(_, beta) CUPORT_ROW_TYPED(_, Written, c) _(E, ldc)                       \
      CUPORT_ROW_ARITHMETIC(_))                                                                    \
  ROW(cublasGemmBatchedEx, W, gemm, CUPORT_ROW_PRODUCT(_, E) CUPORT_ROW_COMPUTED(_, alpha)         \
      CUPORT_ROW_TYPED(_, ReadBatch, a) _(E, lda) CUPORT_ROW_TYPED(_, ReadBatch, b) _(E, ldb)      \
      CUPORT_ROW_COMPUTED(_, beta) CUPORT_ROW_TYPED(_, WrittenBatch, c) _(E, ldc) _(E, count)      \
      CUPORT_ROW_ARITHMETIC(_))                                                                    \
  ROW(cublasGemmStridedBatchedEx, W, gemm, CUPORT_ROW_PRODUCT(_, E) CUPORT_ROW_COMPUTED(_, alpha)  \
      CUPORT_ROW_TYPED(_, Read, a) _(E, lda) _(LongExtent, stride_a) CUPORT_ROW_TYPED(_, Read, b)  \
      _(E, ldb) _(LongExtent, stride_b) CUPORT_ROW_COMPUTED(_, beta)                               \
      CUPORT_ROW_TYPED(_, Written, c) _(E, ldc) _(LongExtent, stride_c) _(E, count)                \
      CUPORT_ROW_ARITHMETIC(_))

#define CUPORT_BLAS_SOLVERS(ROW, _, T, P, R)                                                       \
  ROW(cublas##P##getrfBatched, , getrf, _(Extent, n) _(WrittenBatch, T, a) _(Extent, lda)          \
      _(Written, int, pivots) _(Written, int, singular) _(Extent, count))                          \
  ROW(cublas##P##getrsBatched, , getrs, _(Option, cublasOperation_t, op) _(Extent, n)              \
      _(Extent, nrhs) _(ReadBatch, T, a) _(Extent, lda) _(Read, int, pivots) _(WrittenBatch, T, b) \
      _(Extent, ldb) _(Result, int, info, .is_on_host = true) _(Extent, count))                    \
  ROW(cublas##P##getriBatched, , getri, _(Extent, n) _(ReadBatch, T, a) _(Extent, lda)             \
      _(Read, int, pivots) _(WrittenBatch, T, c) _(Extent, ldc) _(Written, int, singular)          \
      _(Extent, count))                                                                            \
  ROW(cublas##P##matinvBatched, , matinv, _(Extent, n) _(ReadBatch, T, a) _(Extent, lda)           \
      _(WrittenBatch, T, c) _(Extent, ldc) _(Written, int, singular) _(Extent, count))             \
  ROW(cublas##P##geqrfBatched, , geqrf, _(Extent, m) _(Extent, n) _(WrittenBatch, T, a)            \
      _(Extent, lda) _(WrittenBatch, T, tau) _(Result, int, info, .is_on_host = true)              \
      _(Extent, count))                                                                            \
  ROW(cublas##P##gelsBatched, , gels, _(Option, cublasOperation_t, op) _(Extent, m) _(Extent, n)   \
      _(Extent, nrhs) _(WrittenBatch, T, a) _(Extent, lda) _(WrittenBatch, T, c) _(Extent, ldc)    \
      _(Result, int, info, .is_on_host = true) _(Written, int, singular) _(Extent, count))

#define CUPORT_BLAS_ROUTINES(ROW, _)                                                               \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_LEVEL1, ROW, _)                                                    \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_ROTATIONS, ROW, _)                                                 \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_LEVEL2, ROW, _)                                                    \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_TRIANGULAR, ROW, _)                                                \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_LEVEL3, ROW, _)                                                    \
  CUPORT_EACH_WIDTH(CUPORT_BLAS_GEMM, ROW, _)                                                      \
  CUPORT_BLAS_CONSTRUCTIONS(ROW, _)                                                                \
  CUPORT_EACH_TYPE(CUPORT_BLAS_PACKING, ROW, _)                                                    \
  CUPORT_EACH_TYPE(CUPORT_BLAS_SOLVERS, ROW, _)

// cublasLtMatmul with its descriptors spelled out, which is how it is run and recorded. A matrix
// that lies by rows counts as transposed. The bias and its gradient have the same type and stride.
#define CUPORT_LT_MATRIX(_, kind, x)                                                               \
  CUPORT_ROW_TYPED(_, kind, x) _(Option, cublasOperation_t, op_##x) _(Extent64, ld##x)             \
      _(Extent64, stride_##x)
#define CUPORT_BLAS_LT(ROW, _)                                                                     \
  ROW(cublasLtMatmul, _flat, matmul, _(Extent64, m) _(Extent64, n) _(Extent64, k)                  \
      _(Extent64, count) _(Scalar, void, alpha, .typed_by = "type_beta")                           \
      CUPORT_ROW_TYPED(_, Scalar, beta) CUPORT_LT_MATRIX(_, Read, a) CUPORT_LT_MATRIX(_, Read, b)  \
      CUPORT_LT_MATRIX(_, Read, c) CUPORT_LT_MATRIX(_, Written, d)                                 \
      _(ComputeType, cublasComputeType_t, compute) _(Option, int, epilogue)                        \
      CUPORT_ROW_TYPED(_, Read, bias) _(Written, void, gradient, .typed_by = "type_bias")          \
      _(Extent64, stride_bias) _(Written, void, auxiliary, .typed_by = "type_d")                   \
      _(Extent64, ldauxiliary) _(Extent64, stride_auxiliary) _(Read, float, scale_a)               \
      _(Read, float, scale_b) _(Read, float, scale_c) _(Read, float, scale_d)                      \
      _(Written, float, amax))
// clang-format on

#endif
