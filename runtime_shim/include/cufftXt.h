// cuFFT's routines that take data types. There are no callbacks, and a plan has one device.
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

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

#ifdef __cplusplus
}
#endif

#endif
