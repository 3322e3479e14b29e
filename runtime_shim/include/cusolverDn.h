// cuSOLVER's dense Cholesky, LU and QR factorisations, with their solves. Valid C and C++.
// Only the routines that cuport has are declared. docs/libraries.md lists them.
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <cuComplex.h>
#include <cublas_v2.h>
#include <cusolver_common.h>
#include <stdio.h>

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);

// Routines with a letter for their type. Each macro lists the parameters that a routine shares with
// its query for the size of a buffer.
#define CUPORT_POTRF(T) cusolverDnHandle_t handle, cublasFillMode_t fill, int n, T* a, int lda
#define CUPORT_GENERAL(T) cusolverDnHandle_t handle, int m, int n, T* a, int lda
#define CUPORT_ORGQR(T, A) cusolverDnHandle_t handle, int m, int n, int k, A* a, int lda, const T* tau
#define CUPORT_ORMQR(T, Result)                                                                    \
  cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t operation, int m, int n,     \
  int k, const T* a, int lda, const T* tau, Result* c, int ldc
#define CUPORT_POTRS(T)                                                                            \
  cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs, const T* a, int lda, T* b,    \
  int ldb, int* info
#define CUPORT_GETRS(T)                                                                            \
  cusolverDnHandle_t handle, cublasOperation_t operation, int n, int nrhs, const T* a, int lda,    \
  const int* pivots, T* b, int ldb, int* info
#define CUPORT_SOLVER_TYPED(P, T, mqr, gqr)                                                        \
  cusolverStatus_t cusolverDn##P##potrf_bufferSize(CUPORT_POTRF(T), int* size);                    \
  cusolverStatus_t cusolverDn##P##potrf(CUPORT_POTRF(T), T* buffer, int size, int* info);          \
  cusolverStatus_t cusolverDn##P##potrs(CUPORT_POTRS(T));                                          \
  cusolverStatus_t cusolverDn##P##getrf_bufferSize(CUPORT_GENERAL(T), int* size);                  \
  cusolverStatus_t cusolverDn##P##getrf(CUPORT_GENERAL(T), T* buffer, int* pivots, int* info);     \
  cusolverStatus_t cusolverDn##P##getrs(CUPORT_GETRS(T));                                          \
  cusolverStatus_t cusolverDn##P##geqrf_bufferSize(CUPORT_GENERAL(T), int* size);                  \
  cusolverStatus_t cusolverDn##P##geqrf(CUPORT_GENERAL(T), T* tau, T* buffer, int size, int* info);\
  cusolverStatus_t cusolverDn##P##mqr##_bufferSize(CUPORT_ORMQR(T, const T), int* size);           \
  cusolverStatus_t cusolverDn##P##mqr(CUPORT_ORMQR(T, T), T* buffer, int size, int* info);         \
  cusolverStatus_t cusolverDn##P##gqr##_bufferSize(CUPORT_ORGQR(T, const T), int* size);           \
  cusolverStatus_t cusolverDn##P##gqr(CUPORT_ORGQR(T, T), T* buffer, int size, int* info);
CUPORT_SOLVER_TYPED(S, float, ormqr, orgqr)
CUPORT_SOLVER_TYPED(D, double, ormqr, orgqr)
CUPORT_SOLVER_TYPED(C, cuComplex, unmqr, ungqr)
CUPORT_SOLVER_TYPED(Z, cuDoubleComplex, unmqr, ungqr)

// Routines that take data types and 64-bit integers.
#define CUPORT_X_START cusolverDnHandle_t handle, cusolverDnParams_t params
#define CUPORT_X_A(Void) cudaDataType type, Void* a, int64_t lda
#define CUPORT_X_B cudaDataType b_type, void* b, int64_t ldb, int* info
#define CUPORT_X_SIZES cudaDataType compute_type, size_t* device_bytes, size_t* host_bytes
#define CUPORT_X_BUFFERS                                                                           \
  cudaDataType compute_type, void* device_buffer, size_t device_bytes, void* host_buffer,          \
  size_t host_bytes, int* info
cusolverStatus_t cusolverDnXpotrf_bufferSize(CUPORT_X_START, cublasFillMode_t fill, int64_t n,
                                             CUPORT_X_A(const void), CUPORT_X_SIZES);
cusolverStatus_t cusolverDnXpotrf(CUPORT_X_START, cublasFillMode_t fill, int64_t n, CUPORT_X_A(void),
                                  CUPORT_X_BUFFERS);
cusolverStatus_t cusolverDnXpotrs(CUPORT_X_START, cublasFillMode_t fill, int64_t n, int64_t nrhs,
                                  CUPORT_X_A(const void), CUPORT_X_B);
cusolverStatus_t cusolverDnXgetrf_bufferSize(CUPORT_X_START, int64_t m, int64_t n,
                                             CUPORT_X_A(const void), CUPORT_X_SIZES);
cusolverStatus_t cusolverDnXgetrf(CUPORT_X_START, int64_t m, int64_t n, CUPORT_X_A(void),
                                  int64_t* pivots, CUPORT_X_BUFFERS);
cusolverStatus_t cusolverDnXgetrs(CUPORT_X_START, cublasOperation_t operation, int64_t n, int64_t nrhs,
                                  CUPORT_X_A(const void), const int64_t* pivots, CUPORT_X_B);
cusolverStatus_t cusolverDnXgeqrf_bufferSize(CUPORT_X_START, int64_t m, int64_t n,
                                             CUPORT_X_A(const void), cudaDataType tau_type,
                                             const void* tau, CUPORT_X_SIZES);
cusolverStatus_t cusolverDnXgeqrf(CUPORT_X_START, int64_t m, int64_t n, CUPORT_X_A(void),
                                  cudaDataType tau_type, void* tau, CUPORT_X_BUFFERS);
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
