// cuSOLVER's sparse factorisations, stage by stage. Valid C and C++.
#ifndef CUSOLVERSP_LOWLEVEL_PREVIEW_H_
#define CUSOLVERSP_LOWLEVEL_PREVIEW_H_

#include <cusolverSp.h>

typedef struct csrluInfoHost* csrluInfoHost_t;
typedef struct csrqrInfoHost* csrqrInfoHost_t;
typedef struct csrcholInfoHost* csrcholInfoHost_t;
typedef struct csrcholInfo* csrcholInfo_t;

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
cusolverStatus_t cusolverSpCreateCsrluInfoHost(csrluInfoHost_t* info);
cusolverStatus_t cusolverSpDestroyCsrluInfoHost(csrluInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrqrInfoHost(csrqrInfoHost_t* info);
cusolverStatus_t cusolverSpDestroyCsrqrInfoHost(csrqrInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrcholInfoHost(csrcholInfoHost_t* info);
cusolverStatus_t cusolverSpDestroyCsrcholInfoHost(csrcholInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrcholInfo(csrcholInfo_t* info);
cusolverStatus_t cusolverSpDestroyCsrcholInfo(csrcholInfo_t info);

cusolverStatus_t cusolverSpXcsrluAnalysisHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, csrluInfoHost_t info);
cusolverStatus_t cusolverSpXcsrcholAnalysisHost(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, csrcholInfoHost_t info);
cusolverStatus_t cusolverSpXcsrcholAnalysis(CUPORT_SP_SQUARE, CUPORT_SP_PATTERN, csrcholInfo_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysisHost(CUPORT_SP_TALL, CUPORT_SP_PATTERN, csrqrInfoHost_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysis(CUPORT_SP_TALL, CUPORT_SP_PATTERN, csrqrInfo_t info);
cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int* l_count, int* u_count, csrluInfoHost_t info);

// `Side` is Host, or nothing for the device.
#define CUPORT_SP_SQUARE_STAGES(P, T, R, kind, Side)                                               \
  cusolverStatus_t cusolverSp##P##kind##BufferInfo##Side(                                          \
      CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), kind##Info##Side##_t info, CUPORT_SP_SIZES);          \
  cusolverStatus_t cusolverSp##P##kind##ZeroPivot##Side(                                           \
      cusolverSpHandle_t handle, kind##Info##Side##_t info, R tolerance, int* position);           \
  cusolverStatus_t cusolverSp##P##kind##Solve##Side(                                               \
      cusolverSpHandle_t handle, int n, const T* b, T* x, kind##Info##Side##_t info, void* buffer);
#define CUPORT_SP_STAGES_ON(P, T, R, Side)                                                         \
  CUPORT_SP_SQUARE_STAGES(P, T, R, csrchol, Side)                                                  \
  cusolverStatus_t cusolverSp##P##csrcholFactor##Side(                                             \
      CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), csrcholInfo##Side##_t info, void* buffer);            \
  cusolverStatus_t cusolverSp##P##csrqrBufferInfo##Side(                                           \
      CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), csrqrInfo##Side##_t info, CUPORT_SP_SIZES);             \
  cusolverStatus_t cusolverSp##P##csrqrSetup##Side(                                                \
      CUPORT_SP_TALL, CUPORT_SP_MATRIX(T), T shift, csrqrInfo##Side##_t info);                     \
  cusolverStatus_t cusolverSp##P##csrqrFactor##Side(                                               \
      cusolverSpHandle_t handle, int m, int n, int count, T* b, T* x, csrqrInfo##Side##_t info,    \
      void* buffer);                                                                               \
  cusolverStatus_t cusolverSp##P##csrqrZeroPivot##Side(                                            \
      cusolverSpHandle_t handle, csrqrInfo##Side##_t info, R tolerance, int* position);            \
  cusolverStatus_t cusolverSp##P##csrqrSolve##Side(                                                \
      cusolverSpHandle_t handle, int m, int n, T* b, T* x, csrqrInfo##Side##_t info, void* buffer);
#define CUPORT_SP_FACTOR(T, f) cusparseMatDescr_t f, T* f##_values, int* f##_offsets, int* f##_columns
#define CUPORT_SP_STAGES(P, T, R, type)                                                            \
  CUPORT_SP_STAGES_ON(P, T, R, Host)                                                               \
  CUPORT_SP_STAGES_ON(P, T, R, )                                                                   \
  CUPORT_SP_SQUARE_STAGES(P, T, R, csrlu, Host)                                                    \
  cusolverStatus_t cusolverSp##P##csrluFactorHost(                                                 \
      CUPORT_SP_SQUARE, CUPORT_SP_MATRIX(T), csrluInfoHost_t info, R threshold, void* buffer);     \
  cusolverStatus_t cusolverSp##P##csrluExtractHost(                                                \
      cusolverSpHandle_t handle, int* p, int* q, CUPORT_SP_FACTOR(T, l), CUPORT_SP_FACTOR(T, u),   \
      csrluInfoHost_t info, void* buffer);                                                         \
  cusolverStatus_t cusolverSp##P##csrcholDiag(cusolverSpHandle_t handle, csrcholInfo_t info, R* diagonal);
CUPORT_SP_EACH_TYPE(CUPORT_SP_STAGES)
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
