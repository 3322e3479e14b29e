// What several files of cuSOLVER's kernels use.
#pragma once

#include "libraries/solver/kernels/kernels.h"

namespace cuport::solver {

__device__ inline long thread_number() { return (long)blockIdx.x * kThreads + threadIdx.x; }

template <class T> __device__ RealOf<T> size_of(T x) {
  return fabs(real_part(x)) + fabs(imaginary_part(x));
}

template <class R> __device__ R scaled(R x, R factor) { return x * factor; }
template <class R> __device__ Complex<R> scaled(Complex<R> x, R factor) {
  return {x.re * factor, x.im * factor};
}

// Divides by multiplying. The reciprocal of a tiny number would overflow, so that is scaled first.
template <class T> struct Divisor {
  RealOf<T> scale;
  T reciprocal;

  __device__ T divide(T x) const { return scaled(x, scale) * reciprocal; }
};

template <class T> __device__ Divisor<T> divisor_of(T x) {
  using R = RealOf<T>;
  const R scale = size_of(x) < (R)0x1p-100f ? 0x1p60f : 1.0f;
  return {scale, T{1} / scaled(x, scale)};
}

// Joins a value of each thread of a wide block, in three short steps. Every thread gets the result.
template <class V> struct Reduction {
  V all[kMostThreads], second[64], third[8];

  template <class Join> __device__ V operator()(V own, Join join) {
    const int t = threadIdx.x;
    all[t] = own;
    __syncthreads();
    if (t < 64) {
      for (int i = t + 64; i < blockDim.x; i += 64) own = join(own, all[i]);
      second[t] = own;
    }
    __syncthreads();
    if (t < 8) {
      for (int i = 1; i < 8; ++i) own = join(own, second[t + 8 * i]);
      third[t] = own;
    }
    __syncthreads();
    own = third[0];
    for (int i = 1; i < 8; ++i) own = join(own, third[i]);
    return own;
  }
};

} // namespace cuport::solver
