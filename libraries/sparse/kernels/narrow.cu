#include "libraries/sparse/kernels/device.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cuport::sparse {
namespace {

template <class T> __device__ void move(T& value, float& wide, bool narrows) {
  if (narrows)
    value = static_cast<T>(wide);
  else
    wide = static_cast<float>(value);
}

} // namespace

__global__ void convert_values(void* values, Narrow type, int rows, long leading, long count,
                               float* floats, bool narrows) {
  const long k = thread_number();
  if (k >= count) return;
  const long place = leading == rows ? k : k / rows * leading + k % rows;
  if (type == Narrow::Half)
    move(static_cast<__half*>(values)[place], floats[k], narrows);
  else if (type == Narrow::Bfloat16)
    move(static_cast<__nv_bfloat16*>(values)[place], floats[k], narrows);
  else
    move(static_cast<signed char*>(values)[place], floats[k], narrows);
}

} // namespace cuport::sparse
