// cuSOLVER's sparse linear solvers and orderings. Valid C and C++.
// Only the routines that cuport has are declared. docs/libraries.md lists them.
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include <cuComplex.h>
#include <cublas_v2.h>
#include <cusolver_common.h>
#include <cusparse.h>

typedef struct cusolverSpContext* cusolverSpHandle_t;
typedef struct csrqrInfo* csrqrInfo_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t* handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t* info);
cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);

// A routine starts with a square matrix or a tall one, and goes on with its pattern or all of it.
#define CUPORT_SP_SQUARE cusolverSpHandle_t handle, int n, int count, cusparseMatDescr_t a
#define CUPORT_SP_TALL cusolverSpHandle_t handle, int m, int n, int count, cusparseMatDescr_t a
#define CUPORT_SP_PATTERN const int* offsets, const int* columns
#define CUPORT_SP_MATRIX(T) const T* values, CUPORT_SP_PATTERN
#define CUPORT_SP_SIZES size_t* internal_bytes, size_t* buffer_bytes
// X(the letter of a type, the type, its real type, its cudaDataType)
#define CUPORT_SP_EACH_TYPE(X)                                                                     \
  X(S, float, float, CUDA_R_32F) X(D, double, double, CUDA_R_64F)                                  \
  X(C, cuComplex, float, CUDA_C_32F) X(Z, cuDoubleComplex, double, CUDA_C_64F)

cusolverStatus_t cusolverSpXcsrissymHost(CUPORT_SP_SQUARE, const int* begins, const int* ends,
                                         const int* columns, int* is_symmetric);
cusolverStatus_t cusolverSpXcsrsymrcmHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order);
cusolverStatus_t cusolverSpXcsrsymmdqHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order);
cusolverStatus_t cusolverSpXcsrsymamdHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, int* order);
cusolverStatus_t cusolverSpXcsrmetisndHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN,
                                           const int64_t* options, int* order);
cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(CUPORT_SP_TALL, CUPORT_SP_PATTERN, const int* p,
                                                   const int* q, size_t* bytes);
cusolverStatus_t cusolverSpXcsrpermHost(CUPORT_SP_TALL, int* offsets, int* columns, const int* p,
                                        const int* q, int* map, void* buffer);
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(CUPORT_SP_TALL, CUPORT_SP_PATTERN, csrqrInfo_t info);

#define CUPORT_SP_SYSTEM(T, R)                                                                     \
  CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), const T* b, R tolerance, int reorder, T* x, int* singularity
#define CUPORT_SP_SOLVERS(P, T, R, type)                                                           \
  cusolverStatus_t cusolverSp##P##csrlsvluHost(CUPORT_SP_SYSTEM(T, R));                            \
  cusolverStatus_t cusolverSp##P##csrlsvqrHost(CUPORT_SP_SYSTEM(T, R));                            \
  cusolverStatus_t cusolverSp##P##csrlsvqr(CUPORT_SP_SYSTEM(T, R));                                \
  cusolverStatus_t cusolverSp##P##csrlsvcholHost(CUPORT_SP_SYSTEM(T, R));                          \
  cusolverStatus_t cusolverSp##P##csrlsvchol(CUPORT_SP_SYSTEM(T, R));                              \
  cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(                                          \
      CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), int batches, csrqrInfo_t info, CUPORT_SP_SIZES);        \
  cusolverStatus_t cusolverSp##P##csrqrsvBatched(                                                  \
      CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), const T* b, T* x, int batches, csrqrInfo_t info,        \
      void* buffer);
CUPORT_SP_EACH_TYPE(CUPORT_SP_SOLVERS)
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
