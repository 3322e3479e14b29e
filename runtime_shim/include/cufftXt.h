// cuFFT's routines that take data types, and its callbacks. A plan has one device.
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

// clang-format off
typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_REAL, CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX, CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL, CUFFT_CB_ST_REAL_DOUBLE,
  CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define CUPORT_FFT_CALLBACKS(letter, T)                                                            \
  typedef T (*cufftCallbackLoad##letter)(void* array, size_t place, void* info, void* shared);     \
  typedef void (*cufftCallbackStore##letter)(void* array, size_t place, T value, void* info, void* shared);
CUPORT_FFT_CALLBACKS(C, cufftComplex)
CUPORT_FFT_CALLBACKS(Z, cufftDoubleComplex)
CUPORT_FFT_CALLBACKS(R, cufftReal)
CUPORT_FFT_CALLBACKS(D, cufftDoubleReal)
#undef CUPORT_FFT_CALLBACKS
// clang-format on

#ifdef __cplusplus
extern "C" {
#endif

#define CUPORT_FFT_TYPED                                                                           \
  int rank, long long *n, long long *in_sizes, long long in_stride, long long in_distance,         \
      cudaDataType in_type, long long *out_sizes, long long out_stride, long long out_distance,    \
      cudaDataType out_type, long long batches, size_t *bytes, cudaDataType compute_type
cufftResult cufftXtMakePlanMany(cufftHandle plan, CUPORT_FFT_TYPED);
cufftResult cufftXtGetSizeMany(cufftHandle plan, CUPORT_FFT_TYPED);
cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction);
cufftResult cufftXtSetWorkArea(cufftHandle plan, void** areas);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
#include <cuport/fft_callbacks.h> // cufftXtSetCallback
#endif

#endif
