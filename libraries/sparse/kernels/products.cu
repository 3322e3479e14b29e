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
  __device__ Entries(const int* all_columns, Coding coding, const T* all_values, int first,
                     int last) {
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i) {
      const unsigned k = min((unsigned)first + i * kThreads + threadIdx.x, (unsigned)last);
      columns[i] = load_once(&all_columns[k << coding.shift]);
      values[i] = load_once(&all_values[k]);
    }
  }

  __device__ void multiply(Coding coding, bool conjugates, const T* x, T* products) const {
    T factors[kRun<T>];
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i) factors[i] = x[columns[i] - coding.base];
#pragma unroll
    for (int i = 0; i < kRun<T>; ++i)
      products[i * kThreads + threadIdx.x] = conjugate_if(conjugates, values[i]) * factors[i];
  }

  int columns[kRun<T>];
  T values[kRun<T>];
};

// The entries of a row. Past the last row they are none.
struct Span {
  __device__ Span(const int* offsets, const Csr& a, unsigned row)
      : begin(index_at(offsets, a.offsets, min(row, (unsigned)a.rows))),
        end(index_at(offsets, a.offsets, min(row + 1, (unsigned)a.rows))) {}

  int begin, end;
};

// A place on the path.
struct Cut {
  // `guess` is the row that it lay in when the matrix was last looked at.
  __device__ Cut(const int* offsets, const Csr& a, unsigned place, int guess) : row(guess) {
    Span span(offsets, a, row);
    if (place < (unsigned)row + span.begin || place > (unsigned)row + span.end) {
      row = last_within(offsets, a.offsets, a.rows, place, 1);
      span = Span(offsets, a, row);
    }
    entry = (int)(place - row);
    divides_row = entry > span.begin;
  }

  int row, entry;
  bool divides_row;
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

// The parts `first` to `last` each bring a share of one row, which are added in a fixed tree. Its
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
__device__ void add_share(T share, const int* offsets, const Csr& a, unsigned part, unsigned row,
                          T* meetings, T* result) {
  using R = RealOf<T>;
  constexpr int kWidth = sizeof(T) / sizeof(R);
  const Span span(offsets, a, row);
  for (int i = 0; i < kWidth; ++i) {
    join_shares(i == 0 ? real_part(share) : imaginary_part(share), (row + span.begin) / part,
                (row + span.end) / part, reinterpret_cast<R*>(meetings) + i, kWidth,
                reinterpret_cast<R*>(result) + i);
  }
}

} // namespace

// A block takes the entries of its part a tile at a time. One row stays open at the end of a tile,
// and what it has so far is carried into the next.
template <class T, bool kIsVector>
__global__ void csr_product(Csr a, const int* offsets, const int* columns, const T* values,
                            const int* cut_rows, unsigned part, T* meetings, const T* x, T* y,
                            DenseOperands dense, T alpha, const T* alpha_at, T beta,
                            const T* beta_at) {
  constexpr int kColumns = kIsVector ? 1 : kColumnsOfBlock;
  __shared__ T products[kTile<T>], run_sums[kThreads], carries[kColumns], heads[kColumns];
  __shared__ int open_row;
  const int t = threadIdx.x, first_column = kIsVector ? 0 : blockIdx.y * kColumns;
  const int count = kIsVector ? 1 : min(kColumns, dense.columns - first_column);
  const unsigned place = blockIdx.x * part, length = min((unsigned)a.rows + a.count - place, part);
  const Cut from(offsets, a, place, cut_rows[blockIdx.x]);
  const Cut to(offsets, a, place + length, cut_rows[blockIdx.x + 1]);
  const auto result_of = [&](long row, int j) {
    return &y[row * dense.out.row + (first_column + j) * dense.out.column];
  };
  const int last = max(to.entry - 1, 0);
  Entries<T> own(columns, a.columns, values, from.entry, last);
  int first = from.entry, first_row = from.row;
  do {
    const int size = min(kTile<T>, to.entry - first);
    for (int j = 0; j < count; ++j) {
      unsigned row = first_row + t;
      Span span(offsets, a, row);
      T carry = t == 0 && first != from.entry ? carries[j] : T{};
      own.multiply(a.columns, a.conjugates, x + (first_column + j) * dense.in.column, products);
      if (j == count - 1 && first + size < to.entry)
        own = Entries<T>(columns, a.columns, values, first + size, last);
      __syncthreads();
      run_sums[t] = sum_of_run(products);
      __syncthreads();
      for (; row <= to.row && span.begin - first <= size; row += kThreads) {
        const Span next(offsets, a, row + kThreads);
        T sum = carry + sum_between(products, run_sums, max(span.begin - first, 0),
                                    min(span.end - first, size));
        if (row == to.row || span.end - first > size) {
          carries[j] = sum;
          open_row = row;
        } else {
          sum = scalar(alpha, alpha_at) * sum;
          if (const T kept = scalar(beta, beta_at); !is_zero(kept))
            sum = sum + kept * *result_of(row, j);
          if (row == from.row && from.divides_row)
            heads[j] = sum;
          else
            *result_of(row, j) = sum;
        }
        carry = T{};
        span = next;
      }
      __syncthreads();
    }
    first += size;
    first_row = open_row;
  } while (first < to.entry);

  const int j = t / 2;
  const bool is_head = t % 2 == 0;
  if (j >= count || !(is_head ? from.divides_row && from.row < to.row : to.divides_row)) return;
  const int row = is_head ? from.row : to.row;
  add_share(is_head ? heads[j] : scalar(alpha, alpha_at) * carries[j], offsets, a, part, row,
            meetings + (long)(first_column + j) * gridDim.x, result_of(row, j));
}
CUPORT_EACH_NUMBER_WITH_FLAG(csr_product)

template <class T>
__global__ void coo_product(const int* rows, Coding row_coding, const int* columns,
                            Coding column_coding, const T* values, int count, bool conjugates,
                            const T* x, T* y, T alpha, const T* alpha_at) {
  __shared__ T products[kTile<T>];
  __shared__ int row_of[kTile<T>];
  const int first = blockIdx.x * kTile<T>, size = min(kTile<T>, count - first);
  const Entries<T> own(columns, column_coding, values, first, count - 1);
  own.multiply(column_coding, conjugates, x, products);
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
