// The types and symbols of cuBLAS, as far as cuport implements it. Valid C and C++. Programs
// include cublas_v2.h, or cublas.h for the legacy interface.
//
// A routine that is not declared here or in cuport/blas_routines.h fails to compile, by name.
// docs/cublas.md lists them.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <cuport/blas_routines.h>
#include <library_types.h>
#include <stdint.h>

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION 120000

#define CUBLASAPI
#define CUBLASWINAPI

typedef struct cublasContext* cublasHandle_t;
struct __half;
struct __nv_bfloat16;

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
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUPORT_ALGORITHMS(_TENSOR_OP),
  CUBLAS_GEMM_AUTOTUNE = 999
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
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);

#define CUPORT_BLAS_COPIES(Way, I, W) \
  cublasStatus_t cublas##Way##Vector##W(I n, I size, const void* from, I from_inc, void* to, I to_inc); \
  cublasStatus_t cublas##Way##Matrix##W(I m, I n, I size, const void* from, I from_ld, void* to, I to_ld); \
  cublasStatus_t cublas##Way##VectorAsync##W(I n, I size, const void* from, I from_inc, void* to, I to_inc, cudaStream_t stream); \
  cublasStatus_t cublas##Way##MatrixAsync##W(I m, I n, I size, const void* from, I from_ld, void* to, I to_ld, cudaStream_t stream);
CUPORT_BLAS_COPIES(Set, int, ) CUPORT_BLAS_COPIES(Set, int64_t, _64)
CUPORT_BLAS_COPIES(Get, int, ) CUPORT_BLAS_COPIES(Get, int64_t, _64)
#undef CUPORT_BLAS_COPIES

#define CUPORT_BLAS_GROUPS(I, T) cublasHandle_t handle, const cublasOperation_t op_a[], const cublasOperation_t op_b[], const I m[], const I n[], const I k[], const T alpha[], const T* const a[], const I lda[], const T* const b[], const I ldb[], const T beta[], T* const c[], const I ldc[], I count, const I sizes[]
#define CUPORT_BLAS_TYPED_GROUPS(I) cublasHandle_t handle, const cublasOperation_t op_a[], const cublasOperation_t op_b[], const I m[], const I n[], const I k[], const void* alpha, const void* const a[], cudaDataType type_a, const I lda[], const void* const b[], cudaDataType type_b, const I ldb[], const void* beta, void* const c[], cudaDataType type_c, const I ldc[], I count, const I sizes[], cublasComputeType_t compute
#define CUPORT_BLAS_GROUPED(I, W) \
  cublasStatus_t cublasSgemmGroupedBatched##W(CUPORT_BLAS_GROUPS(I, float)); \
  cublasStatus_t cublasDgemmGroupedBatched##W(CUPORT_BLAS_GROUPS(I, double)); \
  cublasStatus_t cublasGemmGroupedBatchedEx##W(CUPORT_BLAS_TYPED_GROUPS(I));
CUPORT_BLAS_GROUPED(int, ) CUPORT_BLAS_GROUPED(int64_t, _64)
#undef CUPORT_BLAS_GROUPED

#define CUPORT_BLAS_DECLARE(name, suffix, operation, ...) cublasStatus_t name##suffix(cublasHandle_t __VA_ARGS__);
CUPORT_BLAS_ROUTINES(CUPORT_BLAS_DECLARE, CUPORT_PARAMETER)
#undef CUPORT_BLAS_DECLARE

#ifdef __cplusplus
}

// Before CUDA 11 a data type named the arithmetic.
inline cublasComputeType_t __cuport_compute_type(cudaDataType type) {
  return type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F
       : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
       : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_16F;
}
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void* alpha, const void* a, cudaDataType type_a, int lda, const void* b, cudaDataType type_b, int ldb, const void* beta, void* c, cudaDataType type_c, int ldc, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c, ldc, __cuport_compute_type(compute), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void* alpha, const void* const a[], cudaDataType type_a, int lda, const void* const b[], cudaDataType type_b, int ldb, const void* beta, void* const c[], cudaDataType type_c, int ldc, int count, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c, type_c, ldc, count, __cuport_compute_type(compute), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const void* alpha, const void* a, cudaDataType type_a, int lda, long long stride_a, const void* b, cudaDataType type_b, int ldb, long long stride_b, const void* beta, void* c, cudaDataType type_c, int ldc, long long stride_c, int count, cudaDataType compute, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, stride_a, b, type_b, ldb, stride_b, beta, c, type_c, ldc, stride_c, count, __cuport_compute_type(compute), algorithm);
}
#endif
// clang-format on

#endif
