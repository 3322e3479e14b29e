// cuBLAS's routines, one row each, as routine_rows.h describes. Each list goes with the file of
// libraries/blas/api/ that has its bodies. T is the element type, P its letter, and p the same in
// lower case. Recordings hold a routine's symbol and its operands in this order.
#ifndef CUPORT_BLAS_ROUTINES_H_
#define CUPORT_BLAS_ROUTINES_H_

#include <cuport/routine_rows.h>

// clang-format off
#define CUPORT_BLAS_LEVEL1(ROW, _, T, P, p)                                                        \
  ROW(cublasI##p##amax, _v2, amax, _(Extent, n) _(Read, T, x) _(Extent, incx)                      \
      _(Result, int, result))                                                                      \
  ROW(cublasI##p##amin, _v2, amin, _(Extent, n) _(Read, T, x) _(Extent, incx)                      \
      _(Result, int, result))                                                                      \
  ROW(cublas##P##asum, _v2, asum, _(Extent, n) _(Read, T, x) _(Extent, incx) _(Result, T, result)) \
  ROW(cublas##P##nrm2, _v2, nrm2, _(Extent, n) _(Read, T, x) _(Extent, incx) _(Result, T, result)) \
  ROW(cublas##P##dot, _v2, dot, _(Extent, n) _(Read, T, x) _(Extent, incx) _(Read, T, y)           \
      _(Extent, incy) _(Result, T, result))                                                        \
  ROW(cublas##P##axpy, _v2, axpy, _(Extent, n) _(Scalar, T, alpha) _(Read, T, x) _(Extent, incx)   \
      _(Written, T, y) _(Extent, incy))                                                            \
  ROW(cublas##P##copy, _v2, copy, _(Extent, n) _(Read, T, x) _(Extent, incx) _(Written, T, y)      \
      _(Extent, incy))                                                                             \
  ROW(cublas##P##swap, _v2, swap, _(Extent, n) _(Written, T, x) _(Extent, incx) _(Written, T, y)   \
      _(Extent, incy))                                                                             \
  ROW(cublas##P##scal, _v2, scal, _(Extent, n) _(Scalar, T, alpha) _(Written, T, x)                \
      _(Extent, incx))

#define CUPORT_BLAS_ROTATIONS(ROW, _, T, P, p)                                                     \
  ROW(cublas##P##rot, _v2, rot, _(Extent, n) _(Written, T, x) _(Extent, incx) _(Written, T, y)     \
      _(Extent, incy) _(Scalar, T, c) _(Scalar, T, s))                                             \
  ROW(cublas##P##rotg, _v2, rotg, _(Result, T, a) _(Result, T, b) _(Result, T, c) _(Result, T, s)) \
  ROW(cublas##P##rotm, _v2, rotm, _(Extent, n) _(Written, T, x) _(Extent, incx) _(Written, T, y)   \
      _(Extent, incy) _(Scalar, T, param, .count = 5))                                             \
  ROW(cublas##P##rotmg, _v2, rotmg, _(Result, T, d1) _(Result, T, d2) _(Result, T, x1)             \
      _(Scalar, T, y1) _(Result, T, param, .count = 5))

#define CUPORT_BLAS_LEVEL2(ROW, _, T, P, p)                                                        \
  ROW(cublas##P##gemv, _v2, gemv, _(Option, cublasOperation_t, op) _(Extent, m) _(Extent, n)       \
      _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(Read, T, x) _(Extent, incx)               \
      _(Scalar, T, beta) _(Written, T, y) _(Extent, incy))                                         \
  ROW(cublas##P##gbmv, _v2, gbmv, _(Option, cublasOperation_t, op) _(Extent, m) _(Extent, n)       \
      _(Extent, kl) _(Extent, ku) _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(Read, T, x)   \
      _(Extent, incx) _(Scalar, T, beta) _(Written, T, y) _(Extent, incy))                         \
  ROW(cublas##P##symv, _v2, symv, _(Option, cublasFillMode_t, fill) _(Extent, n)                   \
      _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(Read, T, x) _(Extent, incx)               \
      _(Scalar, T, beta) _(Written, T, y) _(Extent, incy))                                         \
  ROW(cublas##P##sbmv, _v2, sbmv, _(Option, cublasFillMode_t, fill) _(Extent, n) _(Extent, k)      \
      _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(Read, T, x) _(Extent, incx)               \
      _(Scalar, T, beta) _(Written, T, y) _(Extent, incy))                                         \
  ROW(cublas##P##spmv, _v2, spmv, _(Option, cublasFillMode_t, fill) _(Extent, n)                   \
      _(Scalar, T, alpha) _(Read, T, a) _(Read, T, x) _(Extent, incx) _(Scalar, T, beta)           \
      _(Written, T, y) _(Extent, incy))                                                            \
  ROW(cublas##P##ger, _v2, ger, _(Extent, m) _(Extent, n) _(Scalar, T, alpha) _(Read, T, x)        \
      _(Extent, incx) _(Read, T, y) _(Extent, incy) _(Written, T, a) _(Extent, lda))               \
  ROW(cublas##P##syr, _v2, syr, _(Option, cublasFillMode_t, fill) _(Extent, n)                     \
      _(Scalar, T, alpha) _(Read, T, x) _(Extent, incx) _(Written, T, a) _(Extent, lda))           \
  ROW(cublas##P##spr, _v2, spr, _(Option, cublasFillMode_t, fill) _(Extent, n)                     \
      _(Scalar, T, alpha) _(Read, T, x) _(Extent, incx) _(Written, T, a))                          \
  ROW(cublas##P##syr2, _v2, syr2, _(Option, cublasFillMode_t, fill) _(Extent, n)                   \
      _(Scalar, T, alpha) _(Read, T, x) _(Extent, incx) _(Read, T, y) _(Extent, incy)              \
      _(Written, T, a) _(Extent, lda))                                                             \
  ROW(cublas##P##spr2, _v2, spr2, _(Option, cublasFillMode_t, fill) _(Extent, n)                   \
      _(Scalar, T, alpha) _(Read, T, x) _(Extent, incx) _(Read, T, y) _(Extent, incy)              \
      _(Written, T, a))

#define CUPORT_BLAS_TRIANGULAR(ROW, _, T, P, p)                                                    \
  ROW(cublas##P##trmv, _v2, trmv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Read, T, a) _(Extent, lda) _(Written, T, x) _(Extent, incx))                               \
  ROW(cublas##P##trsv, _v2, trsv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Read, T, a) _(Extent, lda) _(Written, T, x) _(Extent, incx))                               \
  ROW(cublas##P##tbmv, _v2, tbmv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Extent, k) _(Read, T, a) _(Extent, lda) _(Written, T, x) _(Extent, incx))                  \
  ROW(cublas##P##tbsv, _v2, tbsv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Extent, k) _(Read, T, a) _(Extent, lda) _(Written, T, x) _(Extent, incx))                  \
  ROW(cublas##P##tpmv, _v2, tpmv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Read, T, a) _(Written, T, x) _(Extent, incx))                                              \
  ROW(cublas##P##tpsv, _v2, tpsv, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Option, cublasDiagType_t, diag) _(Extent, n)              \
      _(Read, T, a) _(Written, T, x) _(Extent, incx))                                              \
  ROW(cublas##P##trmm, _v2, trmm, _(Option, cublasSideMode_t, side)                                \
      _(Option, cublasFillMode_t, fill) _(Option, cublasOperation_t, op)                           \
      _(Option, cublasDiagType_t, diag) _(Extent, m) _(Extent, n) _(Scalar, T, alpha)              \
      _(Read, T, a) _(Extent, lda) _(Read, T, b) _(Extent, ldb) _(Written, T, c) _(Extent, ldc))   \
  ROW(cublas##P##trsm, _v2, trsm, _(Option, cublasSideMode_t, side)                                \
      _(Option, cublasFillMode_t, fill) _(Option, cublasOperation_t, op)                           \
      _(Option, cublasDiagType_t, diag) _(Extent, m) _(Extent, n) _(Scalar, T, alpha)              \
      _(Read, T, a) _(Extent, lda) _(Written, T, b) _(Extent, ldb))                                \
  ROW(cublas##P##trsmBatched, , trsm, _(Option, cublasSideMode_t, side)                            \
      _(Option, cublasFillMode_t, fill) _(Option, cublasOperation_t, op)                           \
      _(Option, cublasDiagType_t, diag) _(Extent, m) _(Extent, n) _(Scalar, T, alpha)              \
      _(ReadBatch, T, a) _(Extent, lda) _(WrittenBatch, T, b) _(Extent, ldb) _(Extent, count))

#define CUPORT_BLAS_LEVEL3(ROW, _, T, P, p)                                                        \
  ROW(cublas##P##symm, _v2, symm, _(Option, cublasSideMode_t, side)                                \
      _(Option, cublasFillMode_t, fill) _(Extent, m) _(Extent, n) _(Scalar, T, alpha)              \
      _(Read, T, a) _(Extent, lda) _(Read, T, b) _(Extent, ldb) _(Scalar, T, beta)                 \
      _(Written, T, c) _(Extent, ldc))                                                             \
  ROW(cublas##P##syrk, _v2, syrk, _(Option, cublasFillMode_t, fill)                                \
      _(Option, cublasOperation_t, op) _(Extent, n) _(Extent, k) _(Scalar, T, alpha)               \
      _(Read, T, a) _(Extent, lda) _(Scalar, T, beta) _(Written, T, c) _(Extent, ldc))             \
  ROW(cublas##P##syr2k, _v2, syr2k, _(Option, cublasFillMode_t, fill)                              \
      _(Option, cublasOperation_t, op) _(Extent, n) _(Extent, k) _(Scalar, T, alpha)               \
      _(Read, T, a) _(Extent, lda) _(Read, T, b) _(Extent, ldb) _(Scalar, T, beta)                 \
      _(Written, T, c) _(Extent, ldc))                                                             \
  ROW(cublas##P##syrkx, , syrkx, _(Option, cublasFillMode_t, fill)                                 \
      _(Option, cublasOperation_t, op) _(Extent, n) _(Extent, k) _(Scalar, T, alpha)               \
      _(Read, T, a) _(Extent, lda) _(Read, T, b) _(Extent, ldb) _(Scalar, T, beta)                 \
      _(Written, T, c) _(Extent, ldc))                                                             \
  ROW(cublas##P##geam, , geam, _(Option, cublasOperation_t, op_a)                                  \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Scalar, T, alpha)             \
      _(Read, T, a) _(Extent, lda) _(Scalar, T, beta) _(Read, T, b) _(Extent, ldb)                 \
      _(Written, T, c) _(Extent, ldc))                                                             \
  ROW(cublas##P##dgmm, , dgmm, _(Option, cublasSideMode_t, side) _(Extent, m) _(Extent, n)         \
      _(Read, T, a) _(Extent, lda) _(Read, T, x) _(Extent, incx) _(Written, T, c) _(Extent, ldc))

#define CUPORT_BLAS_GEMM(ROW, _, T, P, p)                                                          \
  ROW(cublas##P##gemm, _v2, gemm, _(Option, cublasOperation_t, op_a)                               \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(Read, T, b) _(Extent, ldb)                \
      _(Scalar, T, beta) _(Written, T, c) _(Extent, ldc))                                          \
  ROW(cublas##P##gemmBatched, , gemm, _(Option, cublasOperation_t, op_a)                           \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, T, alpha) _(ReadBatch, T, a) _(Extent, lda) _(ReadBatch, T, b) _(Extent, ldb)      \
      _(Scalar, T, beta) _(WrittenBatch, T, c) _(Extent, ldc) _(Extent, count))                    \
  ROW(cublas##P##gemmStridedBatched, , gemm, _(Option, cublasOperation_t, op_a)                    \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, T, alpha) _(Read, T, a) _(Extent, lda) _(LongExtent, stride_a) _(Read, T, b)       \
      _(Extent, ldb) _(LongExtent, stride_b) _(Scalar, T, beta) _(Written, T, c) _(Extent, ldc)    \
      _(LongExtent, stride_c) _(Extent, count))

// These are told their types in each call.
#define CUPORT_BLAS_GEMM_EX(ROW, _)                                                                \
  ROW(cublasGemmEx, , gemm, _(Option, cublasOperation_t, op_a) _(Option, cublasOperation_t, op_b)  \
      _(Extent, m) _(Extent, n) _(Extent, k) _(Scalar, void, alpha, .typed_by = "type_c")          \
      _(Read, void, a, .typed_by = "type_a") _(Option, cudaDataType, type_a) _(Extent, lda)        \
      _(Read, void, b, .typed_by = "type_b") _(Option, cudaDataType, type_b) _(Extent, ldb)        \
      _(Scalar, void, beta, .typed_by = "type_c") _(Written, void, c, .typed_by = "type_c")        \
      _(Option, cudaDataType, type_c) _(Extent, ldc) _(ComputeType, cublasComputeType_t, compute)  \
      _(Option, cublasGemmAlgo_t, algorithm))                                                      \
  ROW(cublasGemmBatchedEx, , gemm, _(Option, cublasOperation_t, op_a)                              \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, void, alpha, .typed_by = "type_c") _(ReadBatch, void, a, .typed_by = "type_a")     \
      _(Option, cudaDataType, type_a) _(Extent, lda) _(ReadBatch, void, b, .typed_by = "type_b")   \
      _(Option, cudaDataType, type_b) _(Extent, ldb) _(Scalar, void, beta, .typed_by = "type_c")   \
      _(WrittenBatch, void, c, .typed_by = "type_c") _(Option, cudaDataType, type_c)               \
      _(Extent, ldc) _(Extent, count) _(ComputeType, cublasComputeType_t, compute)                 \
      _(Option, cublasGemmAlgo_t, algorithm))                                                      \
  ROW(cublasGemmStridedBatchedEx, , gemm, _(Option, cublasOperation_t, op_a)                       \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, void, alpha, .typed_by = "type_c") _(Read, void, a, .typed_by = "type_a")          \
      _(Option, cudaDataType, type_a) _(Extent, lda) _(LongExtent, stride_a)                       \
      _(Read, void, b, .typed_by = "type_b") _(Option, cudaDataType, type_b) _(Extent, ldb)        \
      _(LongExtent, stride_b) _(Scalar, void, beta, .typed_by = "type_c")                          \
      _(Written, void, c, .typed_by = "type_c") _(Option, cudaDataType, type_c) _(Extent, ldc)     \
      _(LongExtent, stride_c) _(Extent, count) _(ComputeType, cublasComputeType_t, compute)        \
      _(Option, cublasGemmAlgo_t, algorithm))                                                      \
  ROW(cublasSgemmEx, , gemm, _(Option, cublasOperation_t, op_a)                                    \
      _(Option, cublasOperation_t, op_b) _(Extent, m) _(Extent, n) _(Extent, k)                    \
      _(Scalar, float, alpha) _(Read, void, a, .typed_by = "type_a")                               \
      _(Option, cudaDataType, type_a) _(Extent, lda) _(Read, void, b, .typed_by = "type_b")        \
      _(Option, cudaDataType, type_b) _(Extent, ldb) _(Scalar, float, beta)                        \
      _(Written, void, c, .typed_by = "type_c") _(Option, cudaDataType, type_c) _(Extent, ldc))

#define CUPORT_BLAS_EACH_PRECISION(LIST, ROW, _)                                                   \
  LIST(ROW, _, float, S, s) LIST(ROW, _, double, D, d)

#define CUPORT_BLAS_ROUTINES(ROW, _)                                                               \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_LEVEL1, ROW, _)                                           \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_ROTATIONS, ROW, _)                                        \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_LEVEL2, ROW, _)                                           \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_TRIANGULAR, ROW, _)                                       \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_LEVEL3, ROW, _)                                           \
  CUPORT_BLAS_EACH_PRECISION(CUPORT_BLAS_GEMM, ROW, _)                                             \
  CUPORT_BLAS_GEMM_EX(ROW, _)
// clang-format on

#endif
