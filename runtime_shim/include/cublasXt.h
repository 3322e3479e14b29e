// cuBLASXt's matrix product, whose operands may lie in host memory. Valid C and C++.
// Only the routines that cuport has are declared. docs/cublas.md lists them.
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include <cublas_v2.h>

typedef struct cublasXtContext* cublasXtHandle_t;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* side);

#define CUPORT_XT_GEMM(T)                                                                          \
  cublasXtHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, size_t m, size_t n,     \
      size_t k, const T *alpha, const T *a, size_t lda, const T *b, size_t ldb, const T *beta,     \
      T *c, size_t ldc
cublasStatus_t cublasXtSgemm(CUPORT_XT_GEMM(float));
cublasStatus_t cublasXtDgemm(CUPORT_XT_GEMM(double));
cublasStatus_t cublasXtCgemm(CUPORT_XT_GEMM(cuComplex));
cublasStatus_t cublasXtZgemm(CUPORT_XT_GEMM(cuDoubleComplex));

#ifdef __cplusplus
}
#endif

#endif
