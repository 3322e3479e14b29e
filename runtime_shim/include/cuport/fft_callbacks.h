// How cuFFT's callbacks are called. Only a kernel of the program's own can call a pointer to one of
// its functions, so cufftXtSetCallback adds such a kernel to the file that uses it.
#ifndef CUPORT_FFT_CALLBACKS_H_
#define CUPORT_FFT_CALLBACKS_H_

#include <cufftXt.h>

// The elements of one array of a transform: its batch, and three dimensions.
struct __cuportFftElements {
  long count, sizes[4], steps[4];

  __host__ __device__ long place_of(long element) const {
    long place = 0;
    for (int axis = 3; axis > 0; --axis) {
      if (sizes[axis] == 1) continue;
      place += element % sizes[axis] * steps[axis];
      element /= sizes[axis];
    }
    return place + element * steps[0];
  }
};

extern "C" cufftResult __cuportSetFftCallback(cufftHandle plan, void** function,
                                              cufftXtCallbackType type, void** info,
                                              const void* kernel);

#ifdef __CUDACC__

template <class T> __device__ T __cuport_fft_load(void* array, size_t place, void*, void*) {
  return ((T*)array)[place];
}
template <class T>
__device__ void __cuport_fft_store(void* array, size_t place, T value, void*, void*) {
  ((T*)array)[place] = value;
}

// A call through a pointer needs some function of its type, and the program has only a few types.
// So a null pointer stands for the plain function.
template <class T>
__device__ void __cuport_fft_call(void* function, bool stores, void* array, size_t place,
                                  void* info, T* element) {
  extern __shared__ double2 __cuport_fft_shared[];
  T (*load)(void*, size_t, void*, void*) = __cuport_fft_load<T>;
  void (*store)(void*, size_t, T, void*, void*) = __cuport_fft_store<T>;
  if (stores)
    (function ? (decltype(store))function : store)(array, place, *element, info,
                                                   __cuport_fft_shared);
  else
    *element =
        (function ? (decltype(load))function : load)(array, place, info, __cuport_fft_shared);
}

// One thread for each element, which goes between the program's array and a dense one.
template <int>
static __global__ void __cuport_fft_callback(void* function, int type, void* array, void* info,
                                             __cuportFftElements elements, void* dense) {
  const long element = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= elements.count) return;
  const size_t place = elements.place_of(element);
  const bool stores = type >= CUFFT_CB_ST_COMPLEX;
  const int load_type = type % CUFFT_CB_ST_COMPLEX;
  if (load_type == CUFFT_CB_LD_COMPLEX)
    __cuport_fft_call(function, stores, array, place, info, (cufftComplex*)dense + element);
  else if (load_type == CUFFT_CB_LD_COMPLEX_DOUBLE)
    __cuport_fft_call(function, stores, array, place, info, (cufftDoubleComplex*)dense + element);
  else if (load_type == CUFFT_CB_LD_REAL)
    __cuport_fft_call(function, stores, array, place, info, (cufftReal*)dense + element);
  else
    __cuport_fft_call(function, stores, array, place, info, (cufftDoubleReal*)dense + element);
}

// A template, so that a file which does not call it has no such kernel.
template <int kUsed = 0>
static cufftResult cufftXtSetCallback(cufftHandle plan, void** function, cufftXtCallbackType type,
                                      void** info) {
  return __cuportSetFftCallback(plan, function, type, info,
                                (const void*)__cuport_fft_callback<kUsed>);
}

#endif

#endif
