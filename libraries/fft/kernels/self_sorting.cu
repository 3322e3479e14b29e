#include "libraries/fft/kernels/kernels.h"

namespace cuport::fft {
namespace {

template <class R> using Eight = Complex<R>[8];

template <class R> __device__ void butterfly(Complex<R>& a, Complex<R>& b) {
  const Complex<R> difference = a - b;
  a = a + b;
  b = difference;
}

template <class R> __device__ Complex<R> times_minus_i(Complex<R> x) { return {x.im, -x.re}; }

template <class R> __device__ void exchange(Complex<R>& a, Complex<R>& b) {
  const Complex<R> first = a;
  a = b;
  b = first;
}

// Transforms each half, and leaves its two middle frequencies exchanged.
template <class R> __device__ void transform_fours(Eight<R>& x) {
#pragma unroll
  for (int half = 0; half < 8; half += 4) {
    butterfly(x[half], x[half + 2]);
    butterfly(x[half + 1], x[half + 3]);
    x[half + 3] = times_minus_i(x[half + 3]);
    butterfly(x[half], x[half + 1]);
    butterfly(x[half + 2], x[half + 3]);
  }
}

template <class R> __device__ void transform_eight(Eight<R>& x) {
  constexpr R kRootOfHalf = 0.70710678118654752;
#pragma unroll
  for (int i = 0; i < 4; ++i) butterfly(x[i], x[i + 4]);
  x[5] = x[5] * Complex<R>{kRootOfHalf, -kRootOfHalf};
  x[6] = times_minus_i(x[6]);
  x[7] = x[7] * Complex<R>{-kRootOfHalf, -kRootOfHalf};
  transform_fours(x);
  exchange(x[1], x[4]);
  exchange(x[3], x[6]);
}

// Transforms each run of kMiddle elements.
__device__ void transform_middle(Eight<float>& x) { transform_eight(x); }
__device__ void transform_middle(Eight<double>& x) {
  transform_fours(x);
  exchange(x[1], x[2]);
  exchange(x[5], x[6]);
}

__device__ void turn(float halves, Complex<float>& x) { sincospif(halves, &x.im, &x.re); }
__device__ void turn(double halves, Complex<double>& x) { sincospi(halves, &x.im, &x.re); }

// A power of the transform's root of unity.
template <class R> __device__ Complex<R> root(int power) {
  Complex<R> result;
  turn(power * (R{-2} / kSelfSortingLength<R>), result);
  return result;
}

// Multiplies x[i] by root(i * step). No factor is more than two products away from an exact one.
template <class R> __device__ void twiddle(Eight<R>& x, int step) {
  const Complex<R> one = root<R>(step), two = root<R>(2 * step), three = one * two,
                   four = root<R>(4 * step);
  const Eight<R> factors = {{1}, one, two, three, four, four * one, four * two, four * three};
#pragma unroll
  for (int i = 1; i < 8; ++i) x[i] = x[i] * factors[i];
}

} // namespace

// A transform is a matrix of 64 M rows of 64, where M is kMiddle. Each block transforms 8 of its
// columns, and stores frequency 64 m + l in row M l + m.
template <class R>
__global__ void sort_columns(const Complex<R>* in, Complex<R>* out, bool is_inverse) {
  constexpr int M = kMiddle<R>;
  __shared__ Complex<R> tile[512 * M];
  const int column = threadIdx.x % 8, low = threadIdx.x / 8 % M, high = threadIdx.x / (8 * M);
  // By the three digits of a row, with neighbours in different banks along the last two.
  const auto at = [&](int a, int b, int c) -> Complex<R>& {
    return tile[((a * 8 + b) * M + (c ^ b % 2)) * 8 + column];
  };
  const long first = blockIdx.x / 8 * kSelfSortingLength<R> + blockIdx.x % 8 * 8 + column;
  Eight<R> x;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    x[i] = conjugate_if(is_inverse, in[first + ((i * 8 + high) * M + low) * 64]);
  transform_eight(x);
  twiddle(x, (high * M + low) * 64);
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
  for (int i = 0; i < 8; ++i) x[i] = at(high, low + i / M * M, i % M);
  transform_middle(x);
#pragma unroll
  for (int i = 0; i < 8; ++i) out[first + ((high + 8 * (low + i / M * M)) * M + i % M) * 64] = x[i];
}
CUPORT_INSTANCE(sort_columns, float)
CUPORT_INSTANCE(sort_columns, double)

// Block m transforms the 64 rows M l + m. Their results belong in those same rows, transposed.
template <class R>
__global__ void __launch_bounds__(kSelfSortingBlock, sizeof(R) == 4 ? 3 : 2)
    sort_rows(Complex<R>* data, bool is_inverse) {
  constexpr int M = kMiddle<R>;
  __shared__ R tile[8 * kSelfSortingBlock]; // Whole doubles would not fit, so the parts take turns.
  const auto at = [&](int high, int low, int l) -> R& {
    return tile[(high * 8 + low) * 64 + (l ^ M / 2 * low)];
  };
  const int m = blockIdx.x % M, low = threadIdx.x % 8, l = threadIdx.x / 8;
  data += blockIdx.x / M * kSelfSortingLength<R> + m * 64;
  Eight<R> x;
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = data[l * 64 * M + i * 8 + low];
  twiddle(x, 8 * (64 * m + l));
  transform_eight(x);
  twiddle(x, low * 64 * M);
  const Complex<R> common = root<R>(low * (64 * m + l));
#pragma unroll
  for (int i = 0; i < 8; ++i) x[i] = x[i] * common;
  const int column = threadIdx.x % 64, high = threadIdx.x / 64;
#pragma unroll
  for (int part = 0; part < 2; ++part) {
#pragma unroll
    for (int i = 0; i < 8; ++i) at(i, low, l) = part == 0 ? x[i].re : x[i].im;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 8; ++i) (part == 0 ? x[i].re : x[i].im) = at(high, i, column);
    if (part == 0) __syncthreads();
  }
  transform_eight(x);
#pragma unroll
  for (int i = 0; i < 8; ++i)
    data[(i * 8 + high) * 64 * M + column] = conjugate_if(is_inverse, x[i]);
}
CUPORT_INSTANCE(sort_rows, float)
CUPORT_INSTANCE(sort_rows, double)

} // namespace cuport::fft
