// cuFFT: Fourier transforms of one to three dimensions. Valid C and C++.
// Only the routines that cuport has are declared. docs/libraries.md lists them.
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stddef.h>

#define CUFFTAPI
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION 12000

#define CUFFT_PLAN_NULL -1
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

// clang-format off
typedef enum cufftResult_t {
  CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE
} cufftResult;
typedef enum cufftType_t {
  CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c
} cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates);
cufftResult cufftSetWorkArea(cufftHandle plan, void* area);
cufftResult cufftGetSize(cufftHandle plan, size_t* bytes);
cufftResult cufftGetVersion(int* version);
cufftResult cufftGetProperty(libraryPropertyType property, int* value);

// Each way to describe a transform has four routines. The last dimension is the dense one.
#define CUPORT_FFT_1d int n, cufftType type, int batches
#define CUPORT_FFT_2d int n0, int n1, cufftType type
#define CUPORT_FFT_3d int n0, int n1, int n2, cufftType type
#define CUPORT_FFT_LAYOUT(Int)                                                                     \
  int rank, Int* n, Int* in_sizes, Int in_stride, Int in_distance, Int* out_sizes, Int out_stride, \
  Int out_distance, cufftType type, Int batches
#define CUPORT_FFT_Many CUPORT_FFT_LAYOUT(int)
#define CUPORT_FFT_PLANNERS(form)                                                                  \
  cufftResult cufftPlan##form(cufftHandle* plan, CUPORT_FFT_##form);                               \
  cufftResult cufftMakePlan##form(cufftHandle plan, CUPORT_FFT_##form, size_t* bytes);             \
  cufftResult cufftGetSize##form(cufftHandle plan, CUPORT_FFT_##form, size_t* bytes);              \
  cufftResult cufftEstimate##form(CUPORT_FFT_##form, size_t* bytes);
CUPORT_FFT_PLANNERS(1d)
CUPORT_FFT_PLANNERS(2d)
CUPORT_FFT_PLANNERS(3d)
CUPORT_FFT_PLANNERS(Many)
cufftResult cufftMakePlanMany64(cufftHandle plan, CUPORT_FFT_LAYOUT(long long), size_t* bytes);
cufftResult cufftGetSizeMany64(cufftHandle plan, CUPORT_FFT_LAYOUT(long long), size_t* bytes);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out);
// clang-format on

#ifdef __cplusplus
}
#endif

#endif
