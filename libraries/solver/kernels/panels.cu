#include "libraries/solver/kernels/kernels.h"

namespace cuport::solver {
namespace {

constexpr int kGroup = 16; // A reduction takes two steps of this many values.
static_assert(kGroup * kGroup == kThreads);

template <class T> __device__ RealOf<T> size_of(T x) {
  return fabs(real_part(x)) + fabs(imaginary_part(x));
}

// Every thread gets the result. `values` has room for kThreads + kGroup.
template <class V, class Join> __device__ V reduce(V own, V* values, Join join) {
  const int t = threadIdx.x;
  values[t] = own;
  __syncthreads();
  if (t < kGroup) {
    for (int i = 1; i < kGroup; ++i) own = join(own, values[t + i * kGroup]);
    values[kThreads + t] = own;
  }
  __syncthreads();
  V result = values[kThreads];
  for (int i = 1; i < kGroup; ++i) result = join(result, values[kThreads + i]);
  return result;
}

template <class R> struct Candidate {
  R size;
  int row;
};

// As LAPACK's larfg: the reflection I - tau v v^H, whose adjoint takes a column to (beta, 0, ...).
template <class T> struct Reflection {
  T beta, tau, divisor; // v is 1, and then the column's rest over the divisor.
};

template <class T>
__device__ Reflection<T> reflection_of(const T* column, int first, int rows, RealOf<T>* values) {
  using R = RealOf<T>;
  const T alpha = column[first];
  R largest = 0, squares = 0;
  for (long i = first + 1 + threadIdx.x; i < rows; i += kThreads)
    largest = fmax(largest, size_of(column[i]));
  largest = reduce(largest, values, [](R x, R y) { return fmax(x, y); });
  // Scaled, so that no square overflows or vanishes.
  const R scale = largest == 0 ? 1 : largest;
  for (long i = first + 1 + threadIdx.x; i < rows; i += kThreads) {
    const R re = real_part(column[i]) / scale, im = imaginary_part(column[i]) / scale;
    squares += re * re + im * im;
  }
  squares = reduce(squares, values, [](R x, R y) { return x + y; });
  if (squares == 0 && imaginary_part(alpha) == 0) return {alpha, T{}, T{1}};
  const R length = hypot(hypot(real_part(alpha), imaginary_part(alpha)), scale * sqrt(squares));
  const T beta = T{-copysign(length, real_part(alpha))};
  return {beta, (beta - alpha) / beta, alpha - beta};
}

} // namespace

template <class T> __global__ void cholesky(T* a, Access access, int size, int first, int* info) {
  __shared__ T square[kTriangle][kTriangle + 1];
  const int t = threadIdx.x, i = t % kTriangle;
  constexpr int kAcross = kThreads / kTriangle;
  for (int j = t / kTriangle; j <= i && i < size; j += kAcross)
    square[i][j] = a[i * access.row + j * access.column];
  __syncthreads();
  for (int step = 0; step < size; ++step) {
    // The square keeps each column unscaled, so no thread changes what another reads in this step.
    const RealOf<T> pivot = real_part(square[step][step]);
    if (t == 0 && !(pivot > 0) && *info == 0) *info = first + step + 1;
    const T root = T{sqrt(pivot)};
    if (i >= step && i < size) {
      const T own = i == step ? root : square[i][step] / root;
      if (t < kTriangle) a[i * access.row + step * access.column] = own;
      for (int j = step + 1 + t / kTriangle; j <= i; j += kAcross)
        square[i][j] = square[i][j] - own * conjugate(square[j][step] / root);
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(cholesky)

template <class T>
__global__ void lu_panel(T* a, long leading, int rows, int columns, int* pivots, PivotCoding coding,
                         int* info) {
  using Best = Candidate<RealOf<T>>;
  __shared__ Best candidates[kThreads + kGroup];
  __shared__ T top[kPanel];
  const int t = threadIdx.x;
  for (int step = 0; step < columns; ++step) {
    T* const column = a + step * leading;
    Best best = {0, step};
    for (long i = step + t; pivots && i < rows; i += kThreads)
      if (size_of(column[i]) > best.size) best = {size_of(column[i]), (int)i};
    best = reduce(best, candidates, [](Best x, Best y) {
      return y.size > x.size || (y.size == x.size && y.row < x.row) ? y : x;
    });
    if (t < columns) {
      top[t] = a[t * leading + best.row];
      a[t * leading + best.row] = a[t * leading + step];
      a[t * leading + step] = top[t];
    }
    __syncthreads();
    const T pivot = top[step];
    if (t == 0 && is_zero(pivot) && *info == 0) *info = coding.first + step + 1;
    if (t <= coding.shift && pivots)
      pivots[(step << coding.shift) + t] = t == 0 ? coding.first + best.row + 1 : 0;
    for (long i = step + 1 + t; i < rows; i += kThreads) {
      const T factor = column[i] = is_zero(pivot) ? column[i] : column[i] / pivot;
      for (int j = step + 1; j < columns; ++j)
        a[j * leading + i] = a[j * leading + i] - factor * top[j];
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(lu_panel)

template <class T> __global__ void qr_panel(T* a, long leading, int rows, int columns, T* tau) {
  __shared__ RealOf<T> norms[kThreads + kGroup];
  __shared__ T sums[kThreads + kGroup];
  const int t = threadIdx.x;
  for (int step = 0; step < columns; ++step) {
    T* const v = a + step * leading;
    const Reflection<T> reflection = reflection_of(v, step, rows, norms);
    // From here on, each thread keeps to its own rows.
    for (long i = step + t; i < rows; i += kThreads)
      v[i] = i == step ? T{1} : v[i] / reflection.divisor;
    for (int j = step + 1; j < columns; ++j) {
      T* const other = a + j * leading;
      T sum{};
      for (long i = step + t; i < rows; i += kThreads) sum = sum + conjugate(v[i]) * other[i];
      sum = conjugate(reflection.tau) * reduce(sum, sums, [](T x, T y) { return x + y; });
      for (long i = step + t; i < rows; i += kThreads) other[i] = other[i] - v[i] * sum;
    }
    if (t == 0) {
      v[step] = reflection.beta;
      tau[step] = reflection.tau;
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(qr_panel)

} // namespace cuport::solver
