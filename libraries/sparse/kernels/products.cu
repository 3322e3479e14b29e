#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {
namespace {

template <class R> __device__ void add_atomically(R* sum, R addend) { atomicAdd(sum, addend); }
template <class R> __device__ void add_atomically(Complex<R>* sum, Complex<R> addend) {
  atomicAdd(&sum->re, addend.re);
  atomicAdd(&sum->im, addend.im);
}

// The matrix should not push x out of the caches. Only NVIDIA's cards take the hint.
__device__ int load_once(const int* address) {
  int value;
  asm("ld.global.cs.s32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}
__device__ float load_once(const float* address) {
  float value;
  asm("ld.global.cs.f32 %0, [%1];" : "=f"(value) : "l"(address));
  return value;
}
__device__ double load_once(const double* address) {
  double value;
  asm("ld.global.cs.f64 %0, [%1];" : "=d"(value) : "l"(address));
  return value;
}
template <class R> __device__ Complex<R> load_once(const Complex<R>* address) { return *address; }

// A thread's share of a tile's entries. All its loads are under way before it needs one. Past the
// end they repeat the last entry, which is cheaper than a branch.
template <class T> struct Entries {
  Entries() = default;
  __device__ Entries(const int* all_columns, Coding coding, const T* all_values, int first,
                     int size) {
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i) {
      const int k = first + min(i * kThreads + (int)threadIdx.x, max(size - 1, 0));
      columns[i] = load_once(&all_columns[(unsigned)k << coding.shift]);
      values[i] = load_once(&all_values[k]);
    }
  }

  // Only the products from `begin` to `end` mean anything.
  __device__ void multiply(Coding coding, bool conjugates, const T* x, int begin, int end,
                           T* products) const {
    T factors[kRun<T>];
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i) {
      const unsigned k = i * kThreads + threadIdx.x - begin;
      factors[i] = x[k < end - begin ? columns[i] - coding.base : 0];
    }
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i)
      products[i * kThreads + threadIdx.x] = conjugate_if(conjugates, values[i]) * factors[i];
  }

  int columns[kRun<T>];
  T values[kRun<T>];
};

// A place on the path, and the row that it is thought to lie in.
struct Cut {
  __device__ void load(const int* offsets, const Csr& a) {
    row_begin = index_at(offsets, a.offsets, row);
    row_end = index_at(offsets, a.offsets, min(row + 1, a.rows));
  }
  __device__ int entry() const { return (int)(place - row); }
  __device__ bool holds() const { return row_begin <= entry() && entry() <= row_end; }
  // Otherwise the tile after the cut takes the entries before it too.
  __device__ bool divides_row() const { return entry() - row_begin > kOverlap; }
  __device__ int first_entry() const { return divides_row() ? entry() : row_begin; }

  unsigned place;
  int row, row_begin, row_end;
};

// A long row takes whole runs from `run_sums`, so no row costs more than a few hundred additions.
template <class T>
__device__ T sum_between(const T* products, const T* run_sums, unsigned begin, unsigned end) {
  constexpr unsigned kLength = kRun<T>;
  const unsigned first_run = (begin + kLength - 1) / kLength, last_run = end / kLength;
  const unsigned head = min(end, first_run * kLength), tail = max(head, last_run * kLength);
  T sum{};
#pragma unroll
  for (unsigned i = 0; i < kLength - 1; ++i) {
    if (begin + i < head) sum = sum + products[begin + i];
    if (tail + i < end) sum = sum + products[tail + i];
  }
#pragma unroll 4
  for (unsigned run = first_run; run < last_run; ++run) sum = sum + run_sums[run];
  return sum;
}

template <class T> __device__ T sum_of_run(const T* products) {
  T sum = products[threadIdx.x * kRun<T>];
#pragma unroll
  for (int i = 1; i < kRun<T>; ++i) sum = sum + products[threadIdx.x * kRun<T> + i];
  return sum;
}

__device__ unsigned bits_of(float x) { return __float_as_uint(x); }
__device__ unsigned long long bits_of(double x) { return __double_as_longlong(x); }
__device__ float number_of(unsigned bits) { return __uint_as_float(bits); }
__device__ double number_of(unsigned long long bits) { return __longlong_as_double(bits); }

// The tiles `first` to `last` each bring a share of one row, which are added in a fixed tree. Its
// nodes are the `meetings` of the cuts between them. The first to come to a node leaves its sum
// there, and the second takes that on, so none waits. Nor does any need a fence, which on NVIDIA's
// cards would empty the cache that holds x.
template <class R>
__device__ void join_shares(R sum, int first, int last, R* meetings, int width, R* result) {
  using Bits = decltype(bits_of(sum));
  const int own = blockIdx.x - first;
  for (int step = 1; step <= last - first; step *= 2) {
    const int node = first + (own & -2 * step) + step;
    if (node > last) continue;
    // Zero is for a node that is empty. Its complement is a NaN, and so is that of 1.
    Bits* const meeting = reinterpret_cast<Bits*>(meetings + (long)node * width);
    const Bits other = atomicExch(meeting, max(~bits_of(sum), Bits{1}));
    if (other == 0) return;
    atomicExch(meeting, Bits{0});
    sum += number_of(~other);
  }
  *result = sum;
}

template <class T>
__device__ void add_share(T share, const int* offsets, const Csr& a, int row, T* meetings,
                          T* result) {
  using R = RealOf<T>;
  constexpr int kWidth = sizeof(T) / sizeof(R);
  const int first = ((unsigned)index_at(offsets, a.offsets, row) + row + kOverlap) / kPart<T>;
  const int last = ((unsigned)index_at(offsets, a.offsets, row + 1) + row) / kPart<T>;
  for (int i = 0; i < kWidth; ++i) {
    join_shares(i == 0 ? real_part(share) : imaginary_part(share), first, last,
                reinterpret_cast<R*>(meetings) + i, kWidth, reinterpret_cast<R*>(result) + i);
  }
}

} // namespace

template <class T, bool kIsVector>
__global__ void csr_product(Csr a, const int* offsets, const int* columns, const T* values,
                            const int* cut_rows, T* meetings, const T* x, T* y, DenseOperands dense,
                            T alpha, const T* alpha_at, T beta, const T* beta_at) {
  __shared__ T products[kTile<T>], run_sums[kThreads];
  __shared__ unsigned short starts[kPart<T> + 2]; // Of each row, among the products.
  const int t = threadIdx.x, tile = blockIdx.x;
  Cut from = {tile * (unsigned)kPart<T>, cut_rows[tile]};
  Cut to = {from.place + min((unsigned)a.rows + a.count - from.place, (unsigned)kPart<T>),
            cut_rows[tile + 1]};
  const int first_column = kIsVector ? 0 : blockIdx.y * kColumnsOfBlock;
  const int end_column = kIsVector ? 1 : min(first_column + kColumnsOfBlock, dense.columns);
  Entries<T> own;
  int first, begin, end;
  const auto multiply = [&](int column) {
    own.multiply(a.columns, a.conjugates, x + column * dense.in.column, begin, end, products);
  };
  const auto load = [&] {
    first = max(from.entry() - kOverlap, 0);
    own = Entries<T>(columns, a.columns, values, first, to.entry() - first);
    const int row_end = index_at(offsets, a.offsets, min(from.row + 1 + t, to.row));
    from.load(offsets, a);
    to.load(offsets, a);
    starts[1 + t] = row_end - first;
    begin = from.first_entry() - first;
    end = to.first_entry() - first;
    multiply(first_column);
  };
  // The work does not wait to hear that the cuts still hold, since they nearly always do.
  load();
  if (!from.holds() || !to.holds()) {
    from.row = last_within(offsets, a.offsets, a.rows, from.place, 1);
    to.row = last_within(offsets, a.offsets, a.rows, to.place, 1);
    load();
  }
  const int ended = to.row - from.row, rows = ended + (to.divides_row() && to.row < a.rows);
  for (int i = kThreads + t; i < ended; i += kThreads)
    starts[1 + i] = index_at(offsets, a.offsets, from.row + 1 + i) - first;
  if (t == 0) starts[0] = begin;
  if (t == ended % kThreads) starts[1 + ended] = end;

  for (int column = first_column; column < end_column; ++column) {
    if (column != first_column) multiply(column);
    __syncthreads();
    run_sums[t] = sum_of_run(products);
    __syncthreads();
    for (int i = t; i < rows; i += kThreads) {
      T sum = scalar(alpha, alpha_at) * sum_between(products, run_sums, starts[i], starts[i + 1]);
      T* const result = &y[(from.row + i) * dense.out.row + column * dense.out.column];
      if (const T kept = scalar(beta, beta_at); i < ended && !is_zero(kept))
        sum = sum + kept * *result;
      if (i == ended || (i == 0 && from.divides_row()))
        add_share(sum, offsets, a, from.row + i, meetings + (long)column * gridDim.x, result);
      else
        *result = sum;
    }
    if (!kIsVector) __syncthreads();
  }
}
CUPORT_EACH_NUMBER_WITH_FLAG(csr_product)

template <class T>
__global__ void coo_product(const int* rows, Coding row_coding, const int* columns,
                            Coding column_coding, const T* values, int count, bool conjugates,
                            const T* x, T* y, T alpha, const T* alpha_at) {
  __shared__ T products[kTile<T>];
  __shared__ int row_of[kTile<T>];
  const int first = blockIdx.x * kTile<T>, size = min(kTile<T>, count - first);
  const Entries<T> own(columns, column_coding, values, first, size);
  own.multiply(column_coding, conjugates, x, 0, size, products);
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

} // namespace cuport::sparse
