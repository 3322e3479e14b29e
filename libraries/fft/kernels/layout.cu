#include "libraries/fft/kernels/kernels.h"

namespace cuport::fft {
namespace {

__device__ long element_number() { return (long)blockIdx.x * blockDim.x + threadIdx.x; }

__device__ bool is_mirrored(const Layout& layout, long element) {
  return layout.content == Layout::kHalf && element % layout.sizes[3] > layout.sizes[3] / 2;
}

__device__ long place_of(const Layout& layout, long element, bool mirrors) {
  long place = 0;
#pragma unroll
  for (int axis = 3; axis > 0; --axis) {
    const long size = layout.sizes[axis], index = element % size;
    place += (mirrors && index != 0 ? size - index : index) * layout.steps[axis];
    element /= size;
  }
  return place + element * layout.steps[0];
}

} // namespace

template <class R>
__global__ void pack(const R* from, Layout layout, Complex<R>* dense, long count) {
  const long element = element_number();
  if (element >= count) return;
  const bool mirrors = is_mirrored(layout, element);
  const long place = place_of(layout, element, mirrors);
  if (layout.content == Layout::kReal)
    dense[element] = {from[place], 0};
  else
    dense[element] = {from[2 * place], mirrors ? -from[2 * place + 1] : from[2 * place + 1]};
}
CUPORT_INSTANCE(pack, float)
CUPORT_INSTANCE(pack, double)

template <class R>
__global__ void unpack(const Complex<R>* dense, R* to, Layout layout, long count) {
  const long element = element_number();
  if (element >= count || is_mirrored(layout, element)) return;
  const long place = place_of(layout, element, false);
  const Complex<R> value = dense[element];
  if (layout.content == Layout::kReal) {
    to[place] = value.re;
  } else {
    to[2 * place] = value.re;
    to[2 * place + 1] = value.im;
  }
}
CUPORT_INSTANCE(unpack, float)
CUPORT_INSTANCE(unpack, double)

} // namespace cuport::fft
