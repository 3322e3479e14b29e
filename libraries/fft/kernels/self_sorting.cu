#include "libraries/fft/kernels/kernels.h"

namespace cuport::fft {
namespace {

using Number = Complex<float>;
using Eight = Number[8];

__device__ void butterfly(Number& a, Number& b) {
  const Number difference = a - b;
  a = a + b;
  b = difference;
}

__device__ Number times_minus_i(Number x) { return {x.im, -x.re}; }

__device__ void exchange(Number& a, Number& b) {
  const Number first = a;
  a = b;
  b = first;
}

__device__ void transform_eight(Eight& x) {
  constexpr float kRootOfHalf = 0.707106781F;
#pragma unroll
  for (int i = 0; i < 4; ++i) butterfly(x[i], x[i + 4]);
  x[5] = x[5] * Number{kRootOfHalf, -kRootOfHalf};
  x[6] = times_minus_i(x[6]);
  x[7] = x[7] * Number{-kRootOfHalf, -kRootOfHalf};
#pragma unroll
  for (int half = 0; half < 8; half += 4) {
    butterfly(x[half], x[half + 2]);
    butterfly(x[half + 1], x[half + 3]);
    x[half + 3] = times_minus_i(x[half + 3]);
    butterfly(x[half], x[half + 1]);
    butterfly(x[half + 2], x[half + 3]);
  }
  exchange(x[1], x[4]);
  exchange(x[3], x[6]);
}

// A power of the transform's root of unity.
__device__ Number root(int power) {
  Number result;
  sincospif(power * (-2.0F / kSelfSortingLength), &result.im, &result.re);
  return result;
}

// Multiplies x[i] by root(i * step). No factor is more than two products away from an exact one.
__device__ void twiddle(Eight& x, int step) {
  const Number one = root(step), two = root(2 * step), three = one * two, four = root(4 * step);
  const Eight factors = {{1}, one, two, three, four, four * one, four * two, four * three};
#pragma unroll
  for (int i = 1; i < 8; ++i) x[i] = x[i] * factors[i];
}

} // namespace

// A transform is a matrix of 512 rows of 64. Each block transforms 8 of its columns, and stores
// frequency 64 m + l in row 8 l + m.
__global__ void sort_columns(const Number* in, Number* out, bool is_inverse) {
  __shared__ Number tile[8 * kSelfSortingBlock];
  const int column = threadIdx.x % 8, low = threadIdx.x / 8 % 8, high = threadIdx.x / 64;
  // By the three octal digits of a row, with neighbours in different banks along the last two.
  const auto at = [&](int a, int b, int c) -> Number& {
    return tile[((a * 8 + b) * 8 + (c ^ b % 2)) * 8 + column];
  };
  const long first = blockIdx.x / 8 * kSelfSortingLength + blockIdx.x % 8 * 8 + column;
  Eight x;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    x[i] = conjugate_if(is_inverse, in[first + (i * 64 + high * 8 + low) * 64]);
  transform_eight(x);
  twiddle(x, (high * 8 + low) * 64);
#pragma unroll
  for (int i = 0; i < 8; ++i) at(i, high, low) = x[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = at(high, i, low);
  transform_eight(x);
  twiddle(x, low * 512);
#pragma unroll
  for (int i = 0; i < 8; ++i) at(high, i, low) = x[i];
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = at(high, low, i);
  transform_eight(x);
#pragma unroll
  for (int i = 0; i < 8; ++i) out[first + ((high + 8 * low) * 8 + i) * 64] = x[i];
}

// Block m transforms the 64 rows 8 l + m. Their results belong in those same rows, transposed.
__global__ void sort_rows(Number* data, bool is_inverse) {
  __shared__ Number tile[8 * kSelfSortingBlock];
  const auto at = [&](int high, int low, int l) -> Number& {
    return tile[(high * 8 + low) * 64 + (l ^ 2 * low)];
  };
  const int m = blockIdx.x % 8, low = threadIdx.x % 8, l = threadIdx.x / 8;
  data += blockIdx.x / 8 * kSelfSortingLength + m * 64;
  Eight x;
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = data[l * 512 + i * 8 + low];
  twiddle(x, 8 * (64 * m + l));
  transform_eight(x);
  twiddle(x, low * 512);
  const Number common = root(low * (64 * m + l));
#pragma unroll
  for (int i = 0; i < 8; ++i) at(i, low, l) = x[i] * common;
  __syncthreads();
  const int column = threadIdx.x % 64, high = threadIdx.x / 64;
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = at(high, i, column);
  transform_eight(x);
#pragma unroll
  for (int i = 0; i < 8; ++i) data[(i * 8 + high) * 512 + column] = conjugate_if(is_inverse, x[i]);
}

} // namespace cuport::fft
