#include "libraries/fft/kernels/kernels.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cuport::fft {

__global__ void widen(const unsigned short* from, Elements elements, int parts, bool is_bfloat16,
                      float* dense) {
  const long element = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= elements.count) return;
  from += elements.place_of(element) * parts;
  for (int i = 0; i < parts; ++i) {
    dense[element * parts + i] = is_bfloat16 ? __bfloat162float(__ushort_as_bfloat16(from[i]))
                                             : __half2float(__ushort_as_half(from[i]));
  }
}

__global__ void narrow(unsigned short* to, Elements elements, int parts, bool is_bfloat16,
                       const float* dense) {
  const long element = (long)blockIdx.x * blockDim.x + threadIdx.x;
  if (element >= elements.count) return;
  to += elements.place_of(element) * parts;
  for (int i = 0; i < parts; ++i) {
    const float value = dense[element * parts + i];
    to[i] = is_bfloat16 ? __bfloat16_as_ushort(__float2bfloat16(value))
                        : __half_as_ushort(__float2half(value));
  }
}

} // namespace cuport::fft
