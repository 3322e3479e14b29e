// cuBLAS's present interface: the usual names for the symbols in cublas_api.h that end in _v2.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h give the same names different meanings; include only one in a file"
#endif

#include <cublas_api.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define CUPORT_BLAS_NAME(name) extern __typeof__(name##_v2) name __asm__(#name "_v2");
CUPORT_BLAS_NAME(cublasCreate)
CUPORT_BLAS_NAME(cublasDestroy)
CUPORT_BLAS_NAME(cublasGetVersion)
CUPORT_BLAS_NAME(cublasSetStream)
CUPORT_BLAS_NAME(cublasGetStream)
CUPORT_BLAS_NAME(cublasSetPointerMode)
CUPORT_BLAS_NAME(cublasGetPointerMode)
CUPORT_BLAS_NAME(cublasSetWorkspace)
// A routine whose symbol has no suffix needs no second name.
#define CUPORT_BLAS_NAME_ROW(name, suffix, ...) CUPORT_BLAS_NAME_FOR##suffix(name)
#define CUPORT_BLAS_NAME_FOR_v2(name) CUPORT_BLAS_NAME(name)
#define CUPORT_BLAS_NAME_FOR_v2_64(name)                                                           \
  extern __typeof__(name##_v2_64) name##_64 __asm__(#name "_v2_64");
#define CUPORT_BLAS_NAME_FOR_64(name)
#define CUPORT_BLAS_NAME_FOR(name)
CUPORT_BLAS_ROUTINES(CUPORT_BLAS_NAME_ROW, CUPORT_PARAMETER)

#ifdef __cplusplus
}
#endif

#endif
