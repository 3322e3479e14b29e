// cuBLAS's legacy interface: no handle, scalars by value, letters for options, and a status that
// cublasGetError fetches afterwards. Each routine forwards to its counterpart in cublas_api.h.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one in a file"
#endif

#include <cublas_api.h>
#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef cublasStatus_t cublasStatus;

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int* version);
cublasStatus cublasAlloc(int n, int size, void** pointer);
cublasStatus cublasFree(void* pointer);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

// The one handle of this interface, made on first use, and the status for cublasGetError.
cublasHandle_t __cuport_blas_handle(void);
void __cuport_blas_record(cublasStatus status);
// The place of a letter in `letters`, in either case, or 3, which no option allows.
int __cuport_blas_option(char letter, const char* letters);

// clang-format off
#define CUPORT_OP(letter) (cublasOperation_t)__cuport_blas_option(letter, "NTC")
#define CUPORT_FILL (cublasFillMode_t)__cuport_blas_option(fill, "LU")
#define CUPORT_SIDE (cublasSideMode_t)__cuport_blas_option(side, "LR")
#define CUPORT_TRIANGLE CUPORT_FILL, CUPORT_OP(op), (cublasDiagType_t)__cuport_blas_option(diag, "NU")
#define CUPORT_ACTION(name, parameters, ...) \
  static __inline__ void name parameters { __cuport_blas_record(name##_v2(__cuport_blas_handle(), __VA_ARGS__)); }
#define CUPORT_QUESTION(Result, name, parameters, ...) \
  static __inline__ Result name parameters { \
    Result result; \
    __builtin_memset(&result, 0, sizeof result); \
    __cuport_blas_record(name##_v2(__cuport_blas_handle(), __VA_ARGS__, &result)); \
    return result; \
  }

#define CUPORT_LEGACY_REDUCTIONS(T, P, p, R) \
  CUPORT_QUESTION(int, cublasI##p##amax, (int n, const T* x, int incx), n, x, incx) \
  CUPORT_QUESTION(int, cublasI##p##amin, (int n, const T* x, int incx), n, x, incx) \
  CUPORT_QUESTION(R, cublas##P##asum, (int n, const T* x, int incx), n, x, incx) \
  CUPORT_QUESTION(R, cublas##P##nrm2, (int n, const T* x, int incx), n, x, incx)
#define CUPORT_LEGACY_NAMED(T, P, dot, ger) \
  CUPORT_QUESTION(T, cublas##P##dot, (int n, const T* x, int incx, const T* y, int incy), n, x, incx, y, incy) \
  CUPORT_ACTION(cublas##P##ger, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), m, n, &alpha, x, incx, y, incy, a, lda)
#define CUPORT_LEGACY_MIRRORED2(T, P, R, sy, s) \
  CUPORT_ACTION(cublas##P##sy##mv, (char fill, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), CUPORT_FILL, n, &alpha, a, lda, x, incx, &beta, y, incy) \
  CUPORT_ACTION(cublas##P##s##bmv, (char fill, int n, int k, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), CUPORT_FILL, n, k, &alpha, a, lda, x, incx, &beta, y, incy) \
  CUPORT_ACTION(cublas##P##s##pmv, (char fill, int n, T alpha, const T* a, const T* x, int incx, T beta, T* y, int incy), CUPORT_FILL, n, &alpha, a, x, incx, &beta, y, incy) \
  CUPORT_ACTION(cublas##P##sy##r, (char fill, int n, R alpha, const T* x, int incx, T* a, int lda), CUPORT_FILL, n, &alpha, x, incx, a, lda) \
  CUPORT_ACTION(cublas##P##s##pr, (char fill, int n, R alpha, const T* x, int incx, T* a), CUPORT_FILL, n, &alpha, x, incx, a) \
  CUPORT_ACTION(cublas##P##sy##r2, (char fill, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), CUPORT_FILL, n, &alpha, x, incx, y, incy, a, lda) \
  CUPORT_ACTION(cublas##P##s##pr2, (char fill, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a), CUPORT_FILL, n, &alpha, x, incx, y, incy, a)
#define CUPORT_LEGACY_MIRRORED3(T, P, R, sy) \
  CUPORT_ACTION(cublas##P##sy##mm, (char side, char fill, int m, int n, T alpha, const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc), CUPORT_SIDE, CUPORT_FILL, m, n, &alpha, a, lda, b, ldb, &beta, c, ldc) \
  CUPORT_ACTION(cublas##P##sy##rk, (char fill, char op, int n, int k, R alpha, const T* a, int lda, R beta, T* c, int ldc), CUPORT_FILL, CUPORT_OP(op), n, k, &alpha, a, lda, &beta, c, ldc) \
  CUPORT_ACTION(cublas##P##sy##r2k, (char fill, char op, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb, R beta, T* c, int ldc), CUPORT_FILL, CUPORT_OP(op), n, k, &alpha, a, lda, b, ldb, &beta, c, ldc)
#define CUPORT_LEGACY(T, P, R) \
  CUPORT_LEGACY_MIRRORED3(T, P, T, sy) \
  CUPORT_ACTION(cublas##P##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy), n, &alpha, x, incx, y, incy) \
  CUPORT_ACTION(cublas##P##copy, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y, incy) \
  CUPORT_ACTION(cublas##P##swap, (int n, T* x, int incx, T* y, int incy), n, x, incx, y, incy) \
  CUPORT_ACTION(cublas##P##scal, (int n, T alpha, T* x, int incx), n, &alpha, x, incx) \
  CUPORT_ACTION(cublas##P##rot, (int n, T* x, int incx, T* y, int incy, R c, T s), n, x, incx, y, incy, &c, &s) \
  CUPORT_ACTION(cublas##P##rotg, (T* a, T* b, R* c, T* s), a, b, c, s) \
  CUPORT_ACTION(cublas##P##gemv, (char op, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), CUPORT_OP(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy) \
  CUPORT_ACTION(cublas##P##gbmv, (char op, int m, int n, int kl, int ku, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y, int incy), CUPORT_OP(op), m, n, kl, ku, &alpha, a, lda, x, incx, &beta, y, incy) \
  CUPORT_ACTION(cublas##P##trmv, (char fill, char op, char diag, int n, const T* a, int lda, T* x, int incx), CUPORT_TRIANGLE, n, a, lda, x, incx) \
  CUPORT_ACTION(cublas##P##trsv, (char fill, char op, char diag, int n, const T* a, int lda, T* x, int incx), CUPORT_TRIANGLE, n, a, lda, x, incx) \
  CUPORT_ACTION(cublas##P##tbmv, (char fill, char op, char diag, int n, int k, const T* a, int lda, T* x, int incx), CUPORT_TRIANGLE, n, k, a, lda, x, incx) \
  CUPORT_ACTION(cublas##P##tbsv, (char fill, char op, char diag, int n, int k, const T* a, int lda, T* x, int incx), CUPORT_TRIANGLE, n, k, a, lda, x, incx) \
  CUPORT_ACTION(cublas##P##tpmv, (char fill, char op, char diag, int n, const T* a, T* x, int incx), CUPORT_TRIANGLE, n, a, x, incx) \
  CUPORT_ACTION(cublas##P##tpsv, (char fill, char op, char diag, int n, const T* a, T* x, int incx), CUPORT_TRIANGLE, n, a, x, incx) \
  CUPORT_ACTION(cublas##P##gemm, (char op_a, char op_b, int m, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb, T beta, T* c, int ldc), CUPORT_OP(op_a), CUPORT_OP(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc) \
  CUPORT_ACTION(cublas##P##trmm, (char side, char fill, char op, char diag, int m, int n, T alpha, const T* a, int lda, T* b, int ldb), CUPORT_SIDE, CUPORT_TRIANGLE, m, n, &alpha, a, lda, b, ldb, b, ldb) \
  CUPORT_ACTION(cublas##P##trsm, (char side, char fill, char op, char diag, int m, int n, T alpha, const T* a, int lda, T* b, int ldb), CUPORT_SIDE, CUPORT_TRIANGLE, m, n, &alpha, a, lda, b, ldb)
#define CUPORT_LEGACY_REAL(T, P, p) \
  CUPORT_LEGACY(T, P, T) CUPORT_LEGACY_REDUCTIONS(T, P, p, T) CUPORT_LEGACY_NAMED(T, P, dot, ger) CUPORT_LEGACY_MIRRORED2(T, P, T, sy, s) \
  CUPORT_ACTION(cublas##P##rotm, (int n, T* x, int incx, T* y, int incy, const T* param), n, x, incx, y, incy, param) \
  CUPORT_ACTION(cublas##P##rotmg, (T* d1, T* d2, T* x1, const T* y1, T* param), d1, d2, x1, y1, param)
#define CUPORT_LEGACY_COMPLEX(T, P, p, R, Q, r) \
  CUPORT_LEGACY(T, P, R) CUPORT_LEGACY_REDUCTIONS(T, Q##p, p, R) CUPORT_LEGACY_NAMED(T, P, dotu, geru) CUPORT_LEGACY_NAMED(T, P, dotc, gerc) \
  CUPORT_LEGACY_MIRRORED2(T, P, R, he, h) CUPORT_LEGACY_MIRRORED3(T, P, R, he) \
  CUPORT_ACTION(cublas##P##r##scal, (int n, R alpha, T* x, int incx), n, &alpha, x, incx) \
  CUPORT_ACTION(cublas##P##r##rot, (int n, T* x, int incx, T* y, int incy, R c, R s), n, x, incx, y, incy, &c, &s)

CUPORT_LEGACY_REAL(float, S, s)
CUPORT_LEGACY_REAL(double, D, d)
CUPORT_LEGACY_COMPLEX(cuComplex, C, c, float, S, s)
CUPORT_LEGACY_COMPLEX(cuDoubleComplex, Z, z, double, D, d)
// clang-format on

#undef CUPORT_LEGACY
#undef CUPORT_LEGACY_COMPLEX
#undef CUPORT_LEGACY_REAL
#undef CUPORT_LEGACY_MIRRORED3
#undef CUPORT_LEGACY_MIRRORED2
#undef CUPORT_LEGACY_NAMED
#undef CUPORT_LEGACY_REDUCTIONS
#undef CUPORT_QUESTION
#undef CUPORT_ACTION
#undef CUPORT_TRIANGLE
#undef CUPORT_SIDE
#undef CUPORT_FILL
#undef CUPORT_OP

#ifdef __cplusplus
}
#endif

#endif
