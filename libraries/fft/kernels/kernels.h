// Between a program's layout and a dense array of complex numbers, for what VkFFT cannot do itself.
#pragma once

#include "libraries/common/number.h"

namespace cuport::fft {

struct Layout {
  // Half is the first half of each row of a spectrum. The rest mirrors it.
  enum Content : int { kWhole, kHalf, kReal };

  long sizes[4], steps[4]; // As in a Problem.
  Content content;
};

// One thread for each element of the dense array.
template <class R>
__global__ void pack(const R* from, Layout layout, Complex<R>* dense, long count);
template <class R>
__global__ void unpack(const Complex<R>* dense, R* to, Layout layout, long count);

} // namespace cuport::fft
