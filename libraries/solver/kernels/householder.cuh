// QR by one wide block, for the panels of a dense matrix and the fronts of a sparse one.
#pragma once

#include "libraries/solver/kernels/device.cuh"

namespace cuport::solver {

// As LAPACK's larfg: the reflection I - tau v v^H, whose adjoint takes a column to (beta, 0, ...).
template <class T> struct Reflection {
  T beta, tau;
  Divisor<T> divisor; // v is 1, and then the column's rest over this.
};

// Sums of squares in three ranges of size, each scaled so that none overflows or vanishes (Blue's
// method).
template <class R> struct Squares {
  static constexpr bool kIsSingle = sizeof(R) == sizeof(float);
  static constexpr R kSmall = kIsSingle ? 0x1p-50 : 0x1p-450, kLarge = 1 / kSmall / 1024;
  static constexpr R kUp = kIsSingle ? 0x1p90 : 0x1p600, kDown = 1 / kUp;

  R small, middle, large;

  __device__ void add(R x) {
    if (fabs(x) < kSmall)
      small += (x * kUp) * (x * kUp);
    else if (fabs(x) > kLarge)
      large += (x * kDown) * (x * kDown);
    else
      middle += x * x;
  }
  __device__ R root() const {
    if (small == 0 && large == 0) return sqrt(middle);
    return hypot(hypot(sqrt(small) * kDown, sqrt(middle)), sqrt(large) * kUp);
  }
};

// For a column that starts with alpha, and whose other elements have the norm `rest`.
template <class T> __device__ Reflection<T> reflection_for(T alpha, RealOf<T> rest) {
  using R = RealOf<T>;
  if (rest == 0 && imaginary_part(alpha) == 0) return {alpha, T{}, {1, T{1}}};
  const R size =
      sizeof(T) == sizeof(R) ? real_part(alpha) : hypot(real_part(alpha), imaginary_part(alpha));
  const T beta = T{-copysign(hypot(size, rest), real_part(alpha))};
  return {beta, (beta - alpha) / beta, divisor_of(alpha - beta)};
}

template <class T> __device__ Reflection<T> reflection_of(const T* column, int rows) {
  using R = RealOf<T>;
  using Sums = Squares<R>;
  __shared__ Reduction<Sums> reduce;
  const T alpha = column[0];
  Sums sums = {0, 0, 0};
#pragma unroll 4
  for (long i = 1 + threadIdx.x; i < rows; i += blockDim.x) {
    sums.add(real_part(column[i]));
    if (sizeof(T) != sizeof(R)) sums.add(imaginary_part(column[i]));
  }
  const R rest = reduce(sums, [](Sums x, Sums y) {
                   return Sums{x.small + y.small, x.middle + y.middle, x.large + y.large};
                 }).root();
  return reflection_for(alpha, rest);
}

// Applies the adjoint of the reflection that was made from `v` to the `columns` columns after it.
// A team of threads takes each of them.
template <class T>
__device__ void reflect_columns(T* v, long leading, int rows, int columns,
                                Reflection<T> reflection) {
  constexpr int kLeastTeam = 8, kAhead = 4;
  __shared__ T sums[kMostThreads], subtotals[kMostThreads];
  int team = 64;
  while (team > kLeastTeam && (long)team * columns > blockDim.x) team /= 2;
  const int t = threadIdx.x, lane = t & (team - 1), teams = blockDim.x / team;
  const auto v_at = [&](long i) { return i == 0 ? T{1} : reflection.divisor.divide(v[i]); };
  for (int first = 0; first < columns; first += teams) {
    const int j = first + t / team;
    const int end = t / team < teams && j < columns ? rows : 0;
    T* const column = v + (j + 1) * leading;
    T sum{};
#pragma unroll 8
    for (long i = lane; i < end; i += team) sum = sum + conjugate(v_at(i)) * column[i];
    sums[t] = sum;
    __syncthreads();
    if (lane < kLeastTeam && end != 0) {
      for (int i = kLeastTeam; i < team; i += kLeastTeam) sum = sum + sums[t + i];
      subtotals[t] = sum;
    }
    __syncthreads();
    sum = T{};
    for (int i = 0; i < kLeastTeam && end != 0; ++i) sum = sum + subtotals[t - lane + i];
    sum = conjugate(reflection.tau) * sum;
    // No load may pass a store that could alias it, so several are made before the first store.
    for (long i = lane; i < end; i += kAhead * team) {
      T results[kAhead];
#pragma unroll
      for (int k = 0; k < kAhead; ++k)
        results[k] = i + k * team < end ? column[i + k * team] - v_at(i + k * team) * sum : T{};
#pragma unroll
      for (int k = 0; k < kAhead; ++k)
        if (i + k * team < end) column[i + k * team] = results[k];
    }
  }
  __syncthreads();
}

// As LAPACK's geqr2, but for only the first `count` columns. The block must meet before it reads
// the results.
template <class T>
__device__ void reflect(T* a, long leading, int rows, int columns, int count, T* tau,
                        long tau_step) {
  for (int step = 0; step < count; ++step) {
    T* const v = a + step * leading + step;
    const Reflection<T> reflection = reflection_of(v, rows - step);
    reflect_columns(v, leading, rows - step, columns - step - 1, reflection);
    for (long i = threadIdx.x; i < rows - step; i += blockDim.x)
      v[i] = i == 0 ? reflection.beta : reflection.divisor.divide(v[i]);
    if (threadIdx.x == 0) tau[step * tau_step] = reflection.tau;
  }
}

} // namespace cuport::solver
