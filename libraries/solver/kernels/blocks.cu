#include "libraries/solver/kernels/device.cuh"

namespace cuport::solver {
namespace {

template <class T> __device__ T element(const T* matrix, Access access, long i, long j) {
  return conjugate_if(access.conjugates != 0, matrix[i * access.row + j * access.column]);
}

__device__ bool is_stored(long i, long j, Store store) {
  return store != Store::SubtractBelowDiagonal || i >= j;
}

template <class T> constexpr int kSlice = sizeof(T) > 8 ? 8 : 16;

// A thread's share of a slice of a tile. Neighbouring threads read neighbouring memory, whichever
// way the matrix lies.
template <class T> struct Share {
  static constexpr int kCount = kTile * kSlice<T> / kThreads;

  template <class Body> __device__ static void each(Access access, Body body) {
#pragma unroll
    for (int part = 0; part < kCount; ++part) {
      const int id = part * kThreads + threadIdx.x;
      body(part, access.row == 1 ? id % kTile : id / kSlice<T>,
           access.row == 1 ? id / kTile : id % kSlice<T>);
    }
  }

  __device__ void load(const T* matrix, Access access, long first_row, int rows, long first,
                       long end) {
    each(access, [&](int part, int i, int l) {
      const bool is_inside = first_row + i < rows && first + l < end;
      values[part] = is_inside ? element(matrix, access, first_row + i, first + l) : T{};
    });
  }
  __device__ void store(Access access, T (*slice)[kTile + 1]) const {
    each(access, [&](int part, int i, int l) { slice[l][i] = values[part]; });
  }

  T values[kCount];
};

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
  Share<T> of_a, of_b;
  const auto load = [&](long first) {
    of_a.load(a, a_access, row, m, first, end);
    of_b.load(b, b_transposed, column, n, first, end);
  };
  load(begin);
  for (long first = begin; first < end; first += kSlice<T>) {
    of_a.store(a_access, left);
    of_b.store(b_transposed, right);
    __syncthreads();
    load(first + kSlice<T>);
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
  // No load may pass a store that could alias it, so all of C is read first.
  const auto each_result = [&](auto body) {
#pragma unroll
    for (int j = 0; j < kEach; ++j) {
#pragma unroll
      for (int i = 0; i < kEach; ++i) {
        const long own_row = row + x + i * kSide, own_column = column + y + j * kSide;
        if (own_row < m && own_column < n && is_stored(own_row, own_column, store))
          body(c[blockIdx.y * slab + own_row * c_access.row + own_column * c_access.column],
               sums[j][i]);
      }
    }
  };
  if (store != Store::Sum) each_result([](T& target, T& sum) { sum = target - sum; });
  each_result([](T& target, T& sum) { target = sum; });
}
CUPORT_EACH_NUMBER(multiply)

template <class T>
__global__ void add_slabs(const T* slabs, int count, T* c, Access c_access, int m, int n,
                          Store store) {
  const long id = thread_number(), slab = (long)m * n;
  if (id >= slab || !is_stored(id % m, id / m, store)) return;
  T sum{};
#pragma unroll 8
  for (int i = 0; i < count; ++i) sum = sum + slabs[i * slab + id];
  T& target = c[id % m * c_access.row + id / m * c_access.column];
  target = store == Store::Sum ? sum : target - sum;
}
CUPORT_EACH_NUMBER(add_slabs)

// A thread keeps one row of the strip, and gives it to the others when it is solved.
template <class T>
__global__ void substitute(const T* lower, Access access, int size, bool is_unit, const T* factors,
                           Access factor_access, T* b, Access b_access, int columns) {
  constexpr int kAhead = 8; // The elements of L that a thread loads at once.
  __shared__ T solved[2][kStrip];
  const int row = threadIdx.x, width = min(kStrip, columns - (int)blockIdx.x * kStrip);
  T* const own = b + row * b_access.row + (long)blockIdx.x * kStrip * b_access.column;
  Divisor<T> diagonal = {1, T{1}};
  if (row < size && factors)
    diagonal.reciprocal = element(factors, factor_access, row, 0);
  else if (row < size && !is_unit)
    diagonal = divisor_of(element(lower, access, row, row));
  T x[kStrip];
#pragma unroll
  for (int j = 0; j < kStrip; ++j) x[j] = row < size && j < width ? own[j * b_access.column] : T{};
  T next[kAhead];
  const auto load = [&](int first) {
#pragma unroll
    for (int i = 0; i < kAhead; ++i)
      next[i] = first + i < row && row < size ? element(lower, access, row, first + i) : T{};
  };
  load(0);
  for (int first = 0; first < size; first += kAhead) {
    T ahead[kAhead];
#pragma unroll
    for (int i = 0; i < kAhead; ++i) ahead[i] = next[i];
    load(first + kAhead);
    for (int step = first; step < min(first + kAhead, size); ++step) {
      if (row == step) {
#pragma unroll
        for (int j = 0; j < kStrip; ++j) solved[step % 2][j] = x[j] = diagonal.divide(x[j]);
      }
      __syncthreads();
      if (row > step && row < size) {
#pragma unroll
        for (int j = 0; j < kStrip; ++j) x[j] = x[j] - ahead[0] * solved[step % 2][j];
      }
#pragma unroll
      for (int i = 1; i < kAhead; ++i) ahead[i - 1] = ahead[i];
    }
  }
#pragma unroll
  for (int j = 0; j < kStrip; ++j)
    if (row < size && j < width) own[j * b_access.column] = x[j];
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

// Exchanges in memory would wait for each other. So each thread follows the two rows of one
// exchange through kThreads of them, and then moves them straight to where they end.
template <class T>
__global__ void swap_rows(T* a, long leading, int columns, const int* pivots, PivotCoding coding,
                          int count, bool reverses) {
  __shared__ int rows[kThreads], others[kThreads];
  const int t = threadIdx.x, width = min(kStrip, columns - (int)blockIdx.x * kStrip);
  T* const strip = a + (long)blockIdx.x * kStrip * leading;
  for (long first = 0; first < count; first += kThreads) {
    const int steps = min((long)kThreads, count - first);
    const int row = reverses ? count - 1 - first - t : first + t;
    const int other = t < steps ? pivots[(long)row << coding.shift] - 1 - coding.first : row;
    rows[t] = row;
    others[t] = other;
    __syncthreads();
    int row_goes = row, other_goes = other;
    bool owns_other = true; // Only one thread moves a row that several exchanges name.
    for (int step = 0; step < steps; ++step) {
      const int x = rows[step], y = others[step];
      row_goes = row_goes == x ? y : row_goes == y ? x : row_goes;
      other_goes = other_goes == x ? y : other_goes == y ? x : other_goes;
      if (other == x || (other == y && step < t)) owns_other = false;
    }
    const int row_width = t < steps && row_goes != row ? width : 0;
    const int other_width = t < steps && owns_other ? width : 0;
    T of_row[kStrip], of_other[kStrip];
#pragma unroll
    for (int j = 0; j < kStrip; ++j) {
      of_row[j] = j < row_width ? strip[j * leading + row] : T{};
      of_other[j] = j < other_width ? strip[j * leading + other] : T{};
    }
    __syncthreads();
#pragma unroll
    for (int j = 0; j < kStrip; ++j) {
      if (j < row_width) strip[j * leading + row_goes] = of_row[j];
      if (j < other_width) strip[j * leading + other_goes] = of_other[j];
    }
  }
}
CUPORT_EACH_NUMBER(swap_rows)

} // namespace cuport::solver
