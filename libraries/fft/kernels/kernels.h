// The kernels for what VkFFT cannot do itself.
#pragma once

#include "libraries/common/number.h"

#include <cuport/fft_callbacks.h>

namespace cuport::fft {

struct Layout {
  // Half is the first half of each row of a spectrum. The rest mirrors it.
  enum Content : int { kWhole, kHalf, kReal };

  long sizes[4], steps[4]; // As in a Problem.
  Content content;
};

// layout.cu

// One thread for each element of a dense array of complex numbers.
template <class R>
__global__ void pack(const R* from, Layout layout, Complex<R>* dense, long count);
template <class R>
__global__ void unpack(const Complex<R>* dense, R* to, Layout layout, long count);

// halves.cu

// One thread for each element, which has one or two parts.
using Elements = __cuportFftElements;
__global__ void widen(const unsigned short* from, Elements elements, int parts, bool is_bfloat16,
                      float* dense);
__global__ void narrow(unsigned short* to, Elements elements, int parts, bool is_bfloat16,
                       const float* dense);

// self_sorting.cu
//
// NVIDIA's library does 256 KiB with no work area. VkFFT takes two passes with a copy of the data
// between them. These are two passes in which each block writes only what it has read.

// The length is 64 times this times 64.
template <class R> constexpr int kMiddle = 32 / sizeof(R);
template <class R> constexpr long kSelfSortingLength = 4096 * kMiddle<R>;
constexpr int kSelfSortingBlock = 512;
// 8 blocks of 64 * kMiddle threads for each transform.
template <class R>
__global__ void sort_columns(const Complex<R>* in, Complex<R>* out, bool is_inverse);
// kMiddle blocks of kSelfSortingBlock threads for each transform.
template <class R> __global__ void sort_rows(Complex<R>* data, bool is_inverse);

} // namespace cuport::fft
