#include "libraries/solver/kernels/kernels.h"

namespace cuport::solver {
namespace {

__device__ long thread_number() { return (long)blockIdx.x * kThreads + threadIdx.x; }

template <class T> __device__ T element(const T* matrix, Access access, long i, long j) {
  return conjugate_if(access.conjugates != 0, matrix[i * access.row + j * access.column]);
}

template <class T> __device__ void put(T* c, Access access, long i, long j, T sum, Store store) {
  if (store == Store::SubtractBelowDiagonal && i < j) return;
  T* const target = &c[i * access.row + j * access.column];
  *target = store == Store::Sum ? sum : *target - sum;
}

template <class T> constexpr int kSlice = sizeof(T) > 8 ? 8 : 16;

// Neighbouring threads read neighbouring memory, whichever way the matrix lies.
template <class T>
__device__ void load_slice(const T* matrix, Access access, long first_row, int rows, long first,
                           long end, T (*slice)[kTile + 1]) {
#pragma unroll
  for (int each = 0; each < kTile * kSlice<T>; each += kThreads) {
    const int id = each + threadIdx.x;
    const int i = access.row == 1 ? id % kTile : id / kSlice<T>;
    const int l = access.row == 1 ? id / kTile : id % kSlice<T>;
    const bool is_inside = first_row + i < rows && first + l < end;
    slice[l][i] = is_inside ? element(matrix, access, first_row + i, first + l) : T{};
  }
}

} // namespace

template <class T>
__global__ void multiply(const T* a, Access a_access, const T* b, Access b_access, T* c,
                         Access c_access, int m, int n, int k, int depth, long slab, Store store) {
  constexpr int kSide = 16, kEach = kTile / kSide;
  __shared__ T left[kSlice<T>][kTile + 1], right[kSlice<T>][kTile + 1];
  const int down = (m - 1) / kTile + 1, x = threadIdx.x % kSide, y = threadIdx.x / kSide;
  const long row = (long)(blockIdx.x % down) * kTile, column = (long)(blockIdx.x / down) * kTile;
  const long begin = (long)blockIdx.y * depth;
  const bool is_above = store == Store::SubtractBelowDiagonal && row < column;
  const long end = is_above ? begin : min(begin + depth, (long)k);
  const Access b_transposed = {b_access.column, b_access.row, b_access.conjugates};
  T sums[kEach][kEach] = {};
  for (long first = begin; first < end; first += kSlice<T>) {
    load_slice(a, a_access, row, m, first, end, left);
    load_slice(b, b_transposed, column, n, first, end, right);
    __syncthreads();
#pragma unroll 4
    for (int l = 0; l < kSlice<T>; ++l) {
#pragma unroll
      for (int j = 0; j < kEach; ++j) {
#pragma unroll
        for (int i = 0; i < kEach; ++i)
          sums[j][i] = sums[j][i] + left[l][x + i * kSide] * right[l][y + j * kSide];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < kEach; ++j) {
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      const long own_row = row + x + i * kSide, own_column = column + y + j * kSide;
      if (own_row < m && own_column < n)
        put(c + blockIdx.y * slab, c_access, own_row, own_column, sums[j][i], store);
    }
  }
}
CUPORT_EACH_NUMBER(multiply)

template <class T>
__global__ void add_slabs(const T* slabs, int count, T* c, Access c_access, int m, int n,
                          Store store) {
  const long id = thread_number(), slab = (long)m * n;
  if (id >= slab) return;
  T sum{};
  for (int i = 0; i < count; ++i) sum = sum + slabs[i * slab + id];
  put(c, c_access, id % m, id / m, sum, store);
}
CUPORT_EACH_NUMBER(add_slabs)

template <class T>
__global__ void substitute(const T* lower, Access access, int size, bool is_unit, const T* factors,
                           Access factor_access, T* b, Access b_access, int columns) {
  __shared__ T triangle[kTriangle][kTriangle];
  for (int id = threadIdx.x; id < size * size; id += kThreads) {
    const int i = id % size, j = id / size;
    if (i == j && factors)
      triangle[i][j] = element(factors, factor_access, i, 0);
    else if (i > j || (i == j && !is_unit))
      triangle[i][j] = element(lower, access, i, j);
  }
  __syncthreads();
  if (thread_number() >= columns) return;
  T* const column = b + thread_number() * b_access.column;
  T x[kTriangle];
  for (int i = 0; i < size; ++i) x[i] = column[i * b_access.row];
  for (int i = 0; i < size; ++i) {
    T rest = x[i];
#pragma unroll 4
    for (int j = 0; j < i; ++j) rest = rest - triangle[i][j] * x[j];
    x[i] = factors ? rest * triangle[i][i] : is_unit ? rest : rest / triangle[i][i];
    column[i * b_access.row] = x[i];
  }
}
CUPORT_EACH_NUMBER(substitute)

template <class T>
__global__ void unit_lower(const T* from, Access access, T* to, long leading, int rows,
                           int columns) {
  const long i = thread_number() % rows, j = thread_number() / rows;
  if (j < columns)
    to[j * leading + i] = i == j ? T{1} : i > j && from ? element(from, access, i, j) : T{};
}
CUPORT_EACH_NUMBER(unit_lower)

template <class T>
__global__ void swap_rows(T* a, long leading, int columns, const int* pivots, PivotCoding coding,
                          int count, bool reverses) {
  if (thread_number() >= columns) return;
  T* const column = a + thread_number() * leading;
  for (int step = 0; step < count; ++step) {
    const long i = reverses ? count - 1 - step : step;
    const long other = pivots[i << coding.shift] - 1 - coding.first;
    const T kept = column[i];
    column[i] = column[other];
    column[other] = kept;
  }
}
CUPORT_EACH_NUMBER(swap_rows)

} // namespace cuport::solver
