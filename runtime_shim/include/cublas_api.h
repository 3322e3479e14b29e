// The types and symbols of cuBLAS, as far as cuport implements it. Valid C and C++. Programs
// include cublas_v2.h, or cublas.h for the legacy interface.
//
// A routine that is not declared here fails to compile, by name. docs/blas.md lists them.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdint.h>

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 120000

typedef struct cublasContext* cublasHandle_t;

// clang-format off
typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_CONJG, CUBLAS_OP_HERMITAN = CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

#define CUPORT_ALGORITHMS(tail)                                                                    \
  CUBLAS_GEMM_ALGO0##tail, CUBLAS_GEMM_ALGO1##tail, CUBLAS_GEMM_ALGO2##tail, CUBLAS_GEMM_ALGO3##tail, \
  CUBLAS_GEMM_ALGO4##tail, CUBLAS_GEMM_ALGO5##tail, CUBLAS_GEMM_ALGO6##tail, CUBLAS_GEMM_ALGO7##tail, \
  CUBLAS_GEMM_ALGO8##tail, CUBLAS_GEMM_ALGO9##tail, CUBLAS_GEMM_ALGO10##tail, CUBLAS_GEMM_ALGO11##tail, \
  CUBLAS_GEMM_ALGO12##tail, CUBLAS_GEMM_ALGO13##tail, CUBLAS_GEMM_ALGO14##tail, CUBLAS_GEMM_ALGO15##tail
typedef enum {
  CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1, CUPORT_ALGORITHMS(),
  CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUPORT_ALGORITHMS(_TENSOR_OP)
} cublasGemmAlgo_t;
#undef CUPORT_ALGORITHMS

typedef cudaDataType cublasDataType_t;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value);
size_t cublasGetCudartVersion(void);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);

cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_inc, void* to, int to_inc);
cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_inc, void* to, int to_inc);
cublasStatus_t cublasSetMatrix(int m, int n, int size, const void* from, int from_ld, void* to, int to_ld);
cublasStatus_t cublasGetMatrix(int m, int n, int size, const void* from, int from_ld, void* to, int to_ld);
cublasStatus_t cublasSetVectorAsync(int n, int size, const void* from, int from_inc, void* to, int to_inc, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int size, const void* from, int from_inc, void* to, int to_inc, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(int m, int n, int size, const void* from, int from_ld, void* to, int to_ld, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int m, int n, int size, const void* from, int from_ld, void* to, int to_ld, cudaStream_t stream);

// The routines that come in both precisions, as X(name, parameters after the handle). T is the
// element type, P its letter and p the same in lower case. The first list's symbols end in _v2.
#define CUPORT_BLAS_CLASSIC(X, T, P, p) \
  X(cublasI##p##amax, (int n, const T* x, int incx, int* result)) \
  X(cublasI##p##amin, (int n, const T* x, int incx, int* result)) \
  X(cublas##P##asum, (int n, const T* x, int incx, T* result)) \
  X(cublas##P##nrm2, (int n, const T* x, int incx, T* result)) \
  X(cublas##P##dot, (int n, const T* x, int incx, const T* y, int incy, T* result)) \
  X(cublas##P##axpy, (int n, const T* alpha, const T* x, int incx, T* y, int incy)) \
  X(cublas##P##copy, (int n, const T* x, int incx, T* y, int incy)) \
  X(cublas##P##swap, (int n, T* x, int incx, T* y, int incy)) \
  X(cublas##P##scal, (int n, const T* alpha, T* x, int incx)) \
  X(cublas##P##rot, (int n, T* x, int incx, T* y, int incy, const T* c, const T* s)) \
  X(cublas##P##rotg, (T* a, T* b, T* c, T* s)) \
  X(cublas##P##rotm, (int n, T* x, int incx, T* y, int incy, const T* param)) \
  X(cublas##P##rotmg, (T* d1, T* d2, T* x1, const T* y1, T* param)) \
  X(cublas##P##gemv, (cublasOperation_t op, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)) \
  X(cublas##P##gbmv, (cublasOperation_t op, int m, int n, int kl, int ku, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)) \
  X(cublas##P##symv, (cublasFillMode_t fill, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)) \
  X(cublas##P##sbmv, (cublasFillMode_t fill, int n, int k, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)) \
  X(cublas##P##spmv, (cublasFillMode_t fill, int n, const T* alpha, const T* a, const T* x, int incx, const T* beta, T* y, int incy)) \
  X(cublas##P##trmv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, const T* a, int lda, T* x, int incx)) \
  X(cublas##P##trsv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, const T* a, int lda, T* x, int incx)) \
  X(cublas##P##tbmv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, int k, const T* a, int lda, T* x, int incx)) \
  X(cublas##P##tbsv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, int k, const T* a, int lda, T* x, int incx)) \
  X(cublas##P##tpmv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, const T* a, T* x, int incx)) \
  X(cublas##P##tpsv, (cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int n, const T* a, T* x, int incx)) \
  X(cublas##P##ger, (int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda)) \
  X(cublas##P##syr, (cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, T* a, int lda)) \
  X(cublas##P##spr, (cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, T* a)) \
  X(cublas##P##syr2, (cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda)) \
  X(cublas##P##spr2, (cublasFillMode_t fill, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a)) \
  X(cublas##P##gemm, (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)) \
  X(cublas##P##symm, (cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)) \
  X(cublas##P##syrk, (cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc)) \
  X(cublas##P##syr2k, (cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)) \
  X(cublas##P##trmm, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, T* c, int ldc)) \
  X(cublas##P##trsm, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb))

#define CUPORT_BLAS_EXTENSIONS(X, T, P) \
  X(cublas##P##gemmBatched, (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha, const T* const a[], int lda, const T* const b[], int ldb, const T* beta, T* const c[], int ldc, int count)) \
  X(cublas##P##gemmStridedBatched, (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha, const T* a, int lda, long long stride_a, const T* b, int ldb, long long stride_b, const T* beta, T* c, int ldc, long long stride_c, int count)) \
  X(cublas##P##trsmBatched, (cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diag, int m, int n, const T* alpha, const T* const a[], int lda, T* const b[], int ldb, int count)) \
  X(cublas##P##syrkx, (cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)) \
  X(cublas##P##geam, (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc)) \
  X(cublas##P##dgmm, (cublasSideMode_t side, int m, int n, const T* a, int lda, const T* x, int incx, T* c, int ldc))

#define CUPORT_BLAS_HANDLE_AND(...) (cublasHandle_t handle, __VA_ARGS__)
#define CUPORT_BLAS_DECLARE(name, parameters) cublasStatus_t name CUPORT_BLAS_HANDLE_AND parameters;
#define CUPORT_BLAS_DECLARE_V2(name, parameters) CUPORT_BLAS_DECLARE(name##_v2, parameters)
CUPORT_BLAS_CLASSIC(CUPORT_BLAS_DECLARE_V2, float, S, s)
CUPORT_BLAS_CLASSIC(CUPORT_BLAS_DECLARE_V2, double, D, d)
CUPORT_BLAS_EXTENSIONS(CUPORT_BLAS_DECLARE, float, S)
CUPORT_BLAS_EXTENSIONS(CUPORT_BLAS_DECLARE, double, D)

// The parameters that the typed GEMMs share, with `Compute` as the type that names the arithmetic.
#define CUPORT_GEMM_SHAPE cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k
#define CUPORT_GEMM_EX(Compute) (CUPORT_GEMM_SHAPE, const void* alpha, const void* a, cudaDataType type_a, int lda, const void* b, cudaDataType type_b, int ldb, const void* beta, void* c, cudaDataType type_c, int ldc, Compute compute, cublasGemmAlgo_t algorithm)
#define CUPORT_GEMM_BATCHED_EX(Compute) (CUPORT_GEMM_SHAPE, const void* alpha, const void* const a[], cudaDataType type_a, int lda, const void* const b[], cudaDataType type_b, int ldb, const void* beta, void* const c[], cudaDataType type_c, int ldc, int count, Compute compute, cublasGemmAlgo_t algorithm)
#define CUPORT_GEMM_STRIDED_EX(Compute) (CUPORT_GEMM_SHAPE, const void* alpha, const void* a, cudaDataType type_a, int lda, long long stride_a, const void* b, cudaDataType type_b, int ldb, long long stride_b, const void* beta, void* c, cudaDataType type_c, int ldc, long long stride_c, int count, Compute compute, cublasGemmAlgo_t algorithm)
cublasStatus_t cublasGemmEx CUPORT_GEMM_EX(cublasComputeType_t);
cublasStatus_t cublasGemmBatchedEx CUPORT_GEMM_BATCHED_EX(cublasComputeType_t);
cublasStatus_t cublasGemmStridedBatchedEx CUPORT_GEMM_STRIDED_EX(cublasComputeType_t);
cublasStatus_t cublasSgemmEx(CUPORT_GEMM_SHAPE, const float* alpha, const void* a, cudaDataType type_a, int lda, const void* b, cudaDataType type_b, int ldb, const float* beta, void* c, cudaDataType type_c, int ldc);

#ifdef __cplusplus
}

// Before CUDA 11 a data type named the arithmetic. One that names none gets a value that is refused.
inline cublasComputeType_t __cuport_compute_type(cudaDataType type) {
  return type == CUDA_R_32F ? CUBLAS_COMPUTE_32F : type == CUDA_R_64F ? CUBLAS_COMPUTE_64F
       : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_16F;
}
inline cublasStatus_t cublasGemmEx CUPORT_GEMM_EX(cudaDataType) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c, ldc, __cuport_compute_type(compute), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx CUPORT_GEMM_BATCHED_EX(cudaDataType) {
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c, ldc, count, __cuport_compute_type(compute), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx CUPORT_GEMM_STRIDED_EX(cudaDataType) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, stride_a, b, type_b, ldb, stride_b, beta, c, type_c, ldc, stride_c, count, __cuport_compute_type(compute), algorithm);
}
#endif
// clang-format on

#endif
