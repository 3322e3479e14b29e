#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {
namespace {

// The columns of every row are sorted, so two rows are merged in one pass.
template <class T>
__device__ void eliminate_row(const int* offsets, const int* columns, const int* diagonals, int row,
                              T* values) {
  const int end = offsets[row + 1];
  for (int k = offsets[row]; k < end && columns[k] < row; ++k) {
    const int pivot = diagonals[columns[k]];
    if (pivot < 0) continue;
    const T factor = values[k] = values[k] / values[pivot];
    const int other_end = offsets[columns[k] + 1];
    for (int own = k + 1, other = pivot + 1; own < end && other < other_end;) {
      const int difference = columns[own] - columns[other];
      if (difference == 0) values[own] = values[own] - factor * values[other];
      own += difference <= 0;
      other += difference >= 0;
    }
  }
}

// Leaves the square of the pivot on the diagonal.
template <class T>
__device__ void cholesky_row(const int* offsets, const int* columns, const int* diagonals, int row,
                             T* values) {
  const int begin = offsets[row], end = offsets[row + 1];
  for (int k = begin; k < end && columns[k] <= row; ++k) {
    const int pivot = diagonals[columns[k]];
    T rest = values[k];
    for (int own = begin, other = offsets[columns[k]]; own < k && other < pivot;) {
      const int difference = columns[own] - columns[other];
      if (difference == 0) rest = rest - values[own] * conjugate(values[other]);
      own += difference <= 0;
      other += difference >= 0;
    }
    values[k] = columns[k] == row || pivot < 0 ? rest : rest / values[pivot];
  }
}

// An element that is not solved yet has all its bits set. That is a NaN, and a result that
// has those bits becomes another.
template <class R> __device__ bool is_solved(R x) { return ~bits_of(x) != 0; }
template <class R> __device__ bool is_solved(Complex<R> x) {
  return is_solved(x.re) && is_solved(x.im);
}

template <class R> __device__ R peek(const R* x) { return *(const volatile R*)x; }
template <class R> __device__ Complex<R> peek(const Complex<R>* x) {
  return {peek(&x->re), peek(&x->im)};
}

template <class R> __device__ void publish(R* x, R value) {
  *(volatile R*)x = is_solved(value) ? value : number_of(bits_of(value) / 2);
}
template <class R> __device__ void publish(Complex<R>* x, Complex<R> value) {
  publish(&x->re, value.re);
  publish(&x->im, value.im);
}

// Subtracts the products of a row's entries with x. The entries that are solved last come last, and
// so the whole last batch is at hand when they are.
template <class T>
__device__ T less_products(T rest, const int* columns, const T* values, int begin, int end,
                           const T* x, long step) {
  constexpr int kBatch = sizeof(T) > 8 ? 4 : 8;
  for (int first = end - (end - begin + kBatch - 1) / kBatch * kBatch; first < end;
       first += kBatch) {
    int from[kBatch];
    T factors[kBatch], solved[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      from[i] = first + i < begin ? -1 : columns[first + i];
      factors[i] = first + i < begin ? T{} : values[first + i];
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) solved[i] = from[i] < 0 ? T{} : peek(x + from[i] * step);
    for (bool is_whole = false; !is_whole;) {
      is_whole = true;
#pragma unroll
      for (int i = 0; i < kBatch; ++i) {
        if (is_solved(solved[i])) continue;
        solved[i] = peek(x + from[i] * step);
        is_whole = false;
      }
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) rest = rest - factors[i] * solved[i];
  }
  return rest;
}

} // namespace

template <class T>
__global__ void solve_levels(const int* level_starts, int first, int last, const int* rows,
                             const int* offsets, const int* columns, const T* values,
                             const T* diagonal, const T* b, Steps b_steps, T* x, Steps x_steps,
                             int n, T alpha, const T* alpha_at) {
  alpha = scalar(alpha, alpha_at);
  for (int level = first; level < last; ++level) {
    const long end = (long)level_starts[level + 1] * n, stride = (long)gridDim.x * blockDim.x;
    for (long item = (long)level_starts[level] * n + thread_number(); item < end; item += stride) {
      const long place = n == 1 ? item : item / n, column = item - place * n, row = rows[place];
      T* const own_x = x + column * x_steps.column;
      T rest = alpha * b[row * b_steps.row + column * b_steps.column];
      const int row_end = offsets[place + 1];
#pragma unroll 4
      for (int k = offsets[place]; k < row_end; ++k)
        rest = rest - values[k] * own_x[columns[k] * x_steps.row];
      own_x[row * x_steps.row] = diagonal ? rest / diagonal[place] : rest;
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(solve_levels)

// Blocks take their work by tickets, so each waits only for blocks that are running.
template <class T>
__global__ void solve_pieces(const int* piece_starts, int pieces, int slices,
                             unsigned long long* tickets, T* solved, const int* rows,
                             const int* offsets, const int* places, const T* values,
                             const T* diagonal, const T* b, Steps b_steps, T* x, Steps x_steps,
                             int n, T alpha, const T* alpha_at) {
  __shared__ long ticket;
  alpha = scalar(alpha, alpha_at);
  while (true) {
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1ULL) + 1;
    __syncthreads();
    const long piece = slices == 1 ? ticket : ticket / slices;
    if (piece >= pieces) break;
    const long item = (ticket - piece * slices) * kPiece + threadIdx.x;
    const long line = n == 1 ? item : item / n, column = item - line * n;
    if (const long place = piece_starts[piece] + line; place < piece_starts[piece + 1]) {
      const long row = rows[place];
      const T pivot = diagonal ? diagonal[place] : T{1};
      T rest = less_products(alpha * b[row * b_steps.row + column * b_steps.column], places, values,
                             offsets[place], offsets[place + 1], solved + column, n);
      if (diagonal) rest = rest / pivot;
      publish(solved + place * n + column, rest);
      x[row * x_steps.row + column * x_steps.column] = rest;
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(solve_pieces)

template <class T>
__global__ void factor_levels(const int* level_starts, int first, int last, const int* rows,
                              const int* offsets, const int* columns, const int* diagonals,
                              T* values, bool is_cholesky, RealOf<T> least, T boost,
                              int* zero_pivot) {
  for (int level = first; level < last; ++level) {
    const long end = level_starts[level + 1], stride = (long)gridDim.x * blockDim.x;
    for (long place = level_starts[level] + thread_number(); place < end; place += stride) {
      const int row = rows[place], diagonal = diagonals[row];
      if (is_cholesky)
        cholesky_row(offsets, columns, diagonals, row, values);
      else
        eliminate_row(offsets, columns, diagonals, row, values);
      T pivot = diagonal < 0 ? T{} : values[diagonal];
      const bool is_small = hypot(real_part(pivot), imaginary_part(pivot)) <= least;
      if (is_small && diagonal >= 0) pivot = boost;
      if (is_cholesky ? !(real_part(pivot) > 0) : is_zero(pivot)) atomicMin(zero_pivot, row);
      if (diagonal >= 0) values[diagonal] = is_cholesky ? T{sqrt(real_part(pivot))} : pivot;
    }
    __syncthreads();
  }
}
CUPORT_EACH_NUMBER(factor_levels)

} // namespace cuport::sparse
