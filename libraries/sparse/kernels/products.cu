#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {
namespace {

template <class R> __device__ void add_atomically(R* sum, R addend) { atomicAdd(sum, addend); }
template <class R> __device__ void add_atomically(Complex<R>* sum, Complex<R> addend) {
  atomicAdd(&sum->re, addend.re);
  atomicAdd(&sum->im, addend.im);
}

// The entry at which a cut of the path lies.
__device__ int entry_at(long cut, int row, int rows, int count) {
  return (int)(min(cut, (long)rows + count) - row);
}

// Every thread has all its loads of the matrix under way before it needs one. Past the end they
// repeat the last entry, which is cheaper than a branch.
template <class T>
__device__ void load_products(const int* columns, Coding coding, const T* values, bool conjugates,
                              const T* x, int first, int size, T* products) {
  int column[kRun<T>];
  T value[kRun<T>];
#pragma unroll
  for (int i = 0; i < kRun<T>; ++i) {
    const int k = first + min(i * kThreads + (int)threadIdx.x, size - 1);
    column[i] = index_at(columns, coding, k);
    value[i] = conjugate_if(conjugates, values[k]);
  }
#pragma unroll
  for (int i = 0; i < kRun<T>; ++i) value[i] = value[i] * x[column[i]];
#pragma unroll
  for (int i = 0; i < kRun<T>; ++i) products[i * kThreads + threadIdx.x] = value[i];
}

// A long row takes whole runs from `run_sums`, so no row costs more than a few hundred additions.
template <class T> __device__ T sum_between(const T* products, const T* run_sums, int k, int end) {
  constexpr int kLength = kRun<T>;
  const int first_run = (k + kLength - 1) / kLength, last_run = end / kLength;
  T sum{};
  if (first_run < last_run) {
    for (; k < first_run * kLength; ++k) sum = sum + products[k];
    for (int run = first_run; run < last_run; ++run) sum = sum + run_sums[run];
    k = last_run * kLength;
  }
  for (; k < end; ++k) sum = sum + products[k];
  return sum;
}

} // namespace

template <class T>
__global__ void csr_product(const int* offsets, Coding offset_coding, const int* columns,
                            Coding column_coding, const T* values, int rows, int count,
                            bool conjugates, int* cut_rows, bool finds_cuts, const T* x, T* y,
                            T* carries, T alpha, const T* alpha_at, T beta, const T* beta_at) {
  __shared__ T products[kTile<T>], run_sums[kThreads];
  __shared__ int ends[2];
  const int t = threadIdx.x;
  const long tile = blockIdx.x;
  if (t < 2) {
    ends[t] = finds_cuts ? last_within(offsets, offset_coding, rows, (tile + t) * kTile<T>, 1)
                         : cut_rows[tile + t];
  }
  __syncthreads();
  const int first_row = ends[0], last_row = ends[1];
  const int first = entry_at(tile * kTile<T>, first_row, rows, count);
  const int size = entry_at((tile + 1) * kTile<T>, last_row, rows, count) - first;
  if (size > 0) load_products(columns, column_coding, values, conjugates, x, first, size, products);
  __syncthreads();

  if ((t + 1) * kRun<T> <= size) {
    T sum{};
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i) sum = sum + products[t * kRun<T> + i];
    run_sums[t] = sum;
  }
  __syncthreads();

  for (int i = t; i <= last_row - first_row; i += kThreads) {
    const int row = first_row + i;
    const int begin = max(index_at(offsets, offset_coding, row) - first, 0);
    const int end = row < last_row ? index_at(offsets, offset_coding, row + 1) - first : size;
    const T sum = sum_between(products, run_sums, begin, end);
    if (row < last_row)
      update(&y[row], scalar(alpha, alpha_at) * sum, scalar(beta, beta_at));
    else
      carries[tile] = sum;
  }
  if (finds_cuts && t == 0) cut_rows[tile + 1] = last_row;
}
CUPORT_EACH_NUMBER(csr_product)

template <class T>
__global__ void csr_dense_product(const int* offsets, const int* columns, const T* values, int rows,
                                  int count, bool conjugates, const int* cut_rows, int part,
                                  int parts, int lanes, const T* b, Steps b_steps, T* c,
                                  Steps c_steps, int n, T* carries, T alpha, const T* alpha_at,
                                  T beta, const T* beta_at) {
  const long own = thread_number() / lanes;
  if (own >= parts) return;
  const int first_column = blockIdx.y * lanes * kColumnsOfLane + threadIdx.x % lanes;
  long b_at[kColumnsOfLane];
#pragma unroll
  for (int j = 0; j < kColumnsOfLane; ++j)
    b_at[j] = min(first_column + j * lanes, n - 1) * b_steps.column;
  alpha = scalar(alpha, alpha_at);
  beta = scalar(beta, beta_at);

  const int first_row = cut_rows[own], last_row = cut_rows[own + 1];
  int k = entry_at(own * part, first_row, rows, count);
  for (long row = first_row; row <= last_row; ++row) {
    const int end =
        row < last_row ? offsets[row + 1] : entry_at((own + 1) * part, last_row, rows, count);
    T sums[kColumnsOfLane] = {};
#pragma unroll 4
    for (; k < end; ++k) {
      const T value = conjugate_if(conjugates, values[k]);
      const T* const b_row = b + columns[k] * b_steps.row;
#pragma unroll
      for (int j = 0; j < kColumnsOfLane; ++j) sums[j] = sums[j] + value * b_row[b_at[j]];
    }
#pragma unroll
    for (int j = 0; j < kColumnsOfLane; ++j) {
      const int column = first_column + j * lanes;
      if (column < n && row < last_row)
        update(&c[row * c_steps.row + column * c_steps.column], alpha * sums[j], beta);
      else if (column < n)
        carries[own * n + column] = sums[j];
    }
  }
}
CUPORT_EACH_NUMBER(csr_dense_product)

// The first part that carries into a row adds the carries of all, in their order.
template <class T>
__global__ void add_carries(const int* offsets, Coding coding, int rows, const int* cut_rows,
                            int part, int parts, const T* carries, T* c, Steps c_steps, int n,
                            T alpha, const T* alpha_at) {
  const long own = thread_number() / n, column = thread_number() % n;
  if (own >= parts) return;
  const int row = cut_rows[own + 1];
  if (row >= rows || (own > 0 && cut_rows[own] == row)) return;
  const long end = ((long)index_at(offsets, coding, row + 1) + row) / part;
  T sum{};
#pragma unroll 8
  for (long each = own; each < end; ++each) sum = sum + carries[each * n + column];
  T* const target = &c[row * c_steps.row + column * c_steps.column];
  *target = *target + scalar(alpha, alpha_at) * sum;
}
CUPORT_EACH_NUMBER(add_carries)

template <class T>
__global__ void coo_product(const int* rows, Coding row_coding, const int* columns,
                            Coding column_coding, const T* values, int count, bool conjugates,
                            const T* x, T* y, T alpha, const T* alpha_at) {
  __shared__ T products[kTile<T>];
  __shared__ int row_of[kTile<T>];
  const int first = blockIdx.x * kTile<T>, size = min(kTile<T>, count - first);
  load_products(columns, column_coding, values, conjugates, x, first, size, products);
  for (int i = threadIdx.x; i < size; i += kThreads)
    row_of[i] = index_at(rows, row_coding, first + i);
  __syncthreads();

  alpha = scalar(alpha, alpha_at);
  const int begin = threadIdx.x * kRun<T>, end = min(begin + kRun<T>, size);
  T sum{};
  for (int k = begin; k < end; ++k) {
    sum = sum + products[k];
    if (k + 1 < end && row_of[k + 1] == row_of[k]) continue;
    add_atomically(&y[row_of[k]], alpha * sum);
    sum = T{};
  }
}
CUPORT_EACH_NUMBER(coo_product)

template <class T>
__global__ void sampled_product(const int* rows, const int* columns, T* values, int count,
                                int lanes, const T* a, Steps a_steps, const T* b, Steps b_steps,
                                int k, T alpha, const T* alpha_at, T beta, const T* beta_at) {
  __shared__ T sums[kThreads];
  const int t = threadIdx.x, entries = kThreads / lanes;
  const long first = (long)blockIdx.x * entries;
  T sum{};
  if (const long entry = first + t / lanes; entry < count) {
    const T* const row = a + rows[entry] * a_steps.row;
    const T* const column = b + columns[entry] * b_steps.column;
#pragma unroll 4
    for (long i = t % lanes; i < k; i += lanes)
      sum = sum + row[i * a_steps.column] * column[i * b_steps.row];
  }
  sums[t] = sum;
  __syncthreads();
  if (t >= entries || first + t >= count) return;
  sum = T{};
  // Each thread starts at another lane, and so in another bank.
  for (int i = 0; i < lanes; ++i) sum = sum + sums[t * lanes + (i + t) % lanes];
  update(&values[first + t], scalar(alpha, alpha_at) * sum, scalar(beta, beta_at));
}
CUPORT_EACH_NUMBER(sampled_product)

} // namespace cuport::sparse
