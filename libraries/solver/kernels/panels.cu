#include "libraries/solver/kernels/householder.cuh"

namespace cuport::solver {
namespace {

template <class R> struct Candidate {
  R size;
  int row;
};

} // namespace

// A thread keeps one row, and shifts it at each step so that its indices stay constant. The first
// kPanel threads of every block keep the top square, which spares the blocks waiting for it.
template <class T>
__global__ void cholesky_panel(T* a, Access access, int rows, int columns, int first, T* squares,
                               int* info) {
  __shared__ T shared_columns[2][2 * kPanel]; // What the second half gives is never kept.
  const int t = threadIdx.x;
  const bool is_on_top = t < kPanel;
  const long row = is_on_top ? t : columns + (long)blockIdx.x * (kThreads - kPanel) + t - kPanel;
  const int width = row >= (is_on_top ? columns : rows) ? 0 : is_on_top ? t + 1 : columns;
  T* const own = a + row * access.row;
  T x[kPanel];
#pragma unroll
  for (int j = 0; j < kPanel; ++j) x[j] = j < width ? own[j * access.column] : T{};
  for (int step = 0; step < columns; ++step) {
    if (t < 2 * kPanel) shared_columns[step % 2][t] = x[0];
    __syncthreads();
    const T* const column = shared_columns[step % 2] + step;
    const RealOf<T> pivot = real_part(column[0]), root = sqrt(pivot), inverse = 1 / root;
    if (thread_number() == 0 && !(pivot > 0) && *info == 0) *info = first + step + 1;
    const T result = scaled(x[0], inverse), factor = scaled(result, inverse);
    if (step < width && !is_on_top) own[step * access.column] = result;
    if (step < width && thread_number() < kPanel)
      squares[(first + row) * kPanel + step] = t == step ? T{root} : result;
#pragma unroll
    for (int j = 1; j < kPanel; ++j) x[j - 1] = x[j] - factor * conjugate(column[j]);
  }
}
CUPORT_EACH_NUMBER(cholesky_panel)

template <class T> __global__ void place_squares(const T* squares, T* a, Access access, int size) {
  const long i = thread_number() / kPanel, j = i - i % kPanel + thread_number() % kPanel;
  if (i < size && j <= i) a[i * access.row + j * access.column] = squares[thread_number()];
}
CUPORT_EACH_NUMBER(place_squares)

// Crout's order, in which a step only reads the earlier columns and writes only its own.
template <class T>
__global__ void __launch_bounds__(kMostThreads)
    lu_panel(T* a, long leading, int rows, int columns, int* pivots, PivotCoding coding,
             int* info) {
  using Best = Candidate<RealOf<T>>;
  __shared__ Reduction<Best> reduce;
  __shared__ T top[kPanel], upper[kPanel][kPanel + 1];
  const int t = threadIdx.x;
  for (int step = 0; step < columns; ++step) {
    T* const column = a + step * leading;
    Best best = {0, step};
    for (long i = step + t; i < rows; i += blockDim.x) {
      T rest = column[i];
#pragma unroll 8
      for (int k = 0; k < step; ++k) rest = rest - a[k * leading + i] * upper[k][step];
      column[i] = rest;
      if (pivots && size_of(rest) > best.size) best = {size_of(rest), (int)i};
    }
    best = reduce(best, [](Best x, Best y) {
      return y.size > x.size || (y.size == x.size && y.row < x.row) ? y : x;
    });
    if (t < columns) {
      const T old = a[t * leading + step];
      top[t] = a[t * leading + best.row];
      a[t * leading + best.row] = old;
    }
    __syncthreads();
    const T pivot = top[step];
    if (t == 0 && is_zero(pivot) && *info == 0) *info = coding.first + step + 1;
    if (t <= coding.shift && pivots)
      pivots[(step << coding.shift) + t] = t == 0 ? coding.first + best.row + 1 : 0;
    if (t < columns) {
      T rest = top[t];
      for (int k = 0; k < step && t > step; ++k) rest = rest - top[k] * upper[k][t];
      a[t * leading + step] = upper[step][t] = rest;
    }
    for (long i = step + 1 + t; i < rows && !is_zero(pivot); i += blockDim.x)
      column[i] = column[i] / pivot;
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(lu_panel)

template <class T>
__global__ void __launch_bounds__(kMostThreads)
    qr_panel(T* a, long leading, int rows, int columns, T* tau) {
  reflect(a, leading, rows, columns, columns, tau, 1);
}
CUPORT_EACH_NUMBER(qr_panel)

} // namespace cuport::solver
