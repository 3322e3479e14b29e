// What several files of kernels use. Their threads wait only at barriers of the whole block, and
// use no warp operation, so that one form of each runs as written on every device.
#pragma once

#include "libraries/sparse/kernels/kernels.h"

namespace cuport::sparse {

__device__ inline long thread_number() { return (long)blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline int index_at(const int* indices, Coding coding, long k) {
  return indices[k << coding.shift] - coding.base;
}

__device__ inline void set_index(int* indices, Coding coding, long k, int index) {
  indices[k << coding.shift] = index + coding.base;
  if (coding.shift) indices[2 * k + 1] = 0;
}

template <class T> __device__ T scalar(T value, const T* at) { return at ? *at : value; }

__device__ inline unsigned bits_of(float x) { return __float_as_uint(x); }
__device__ inline unsigned long long bits_of(double x) { return __double_as_longlong(x); }
__device__ inline float number_of(unsigned bits) { return __uint_as_float(bits); }
__device__ inline double number_of(unsigned long long bits) { return __longlong_as_double(bits); }

// With a beta of zero the old value is not read, so it may be NaN.
template <class T> __device__ void update(T* target, T addend, T beta) {
  *target = is_zero(beta) ? addend : addend + beta * *target;
}

// The last of 0 to `most` at which offsets[i] + slope * i is at most `limit`.
__device__ inline int last_within(const int* offsets, Coding coding, int most, long limit,
                                  int slope) {
  int low = 0, high = most;
  while (low < high) {
    const int middle = high - (high - low) / 2;
    if (index_at(offsets, coding, middle) + (long)slope * middle <= limit)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

} // namespace cuport::sparse
