#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {
namespace {

// Neighbours in a dense row, which one instruction loads.
template <class T, int kCount> struct alignas(kCount * sizeof(T)) Pack {
  __device__ void add(T factor, const Pack& other) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) at[i] = at[i] + factor * other.at[i];
  }
  __device__ void add(const Pack& other) {
#pragma unroll
    for (int i = 0; i < kCount; ++i) at[i] = at[i] + other.at[i];
  }
  // As `update` does.
  __device__ void store(T* target, T alpha, T beta) const {
    Pack result = {};
    result.add(alpha, *this);
    if (!is_zero(beta)) result.add(beta, *reinterpret_cast<Pack*>(target));
    *reinterpret_cast<Pack*>(target) = result;
  }

  T at[kCount];
};

// In place of a column.
constexpr int kEndOfRow = -1, kNothing = -2;

// A part of the path, written out in shared memory.
template <class T> struct Path {
  __device__ int rows_before(int step, int rows) const {
    int low = 0, high = rows;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (ends[middle] < step)
        low = middle + 1;
      else
        high = middle;
    }
    return low;
  }

  // The arrays start at the part's first entry.
  __device__ void load(const int* all_columns, const T* all_values, bool conjugates, int steps,
                       int rows) {
    constexpr int kEach = kLongestPart / kThreads;
    int own_columns[kEach];
    T own_values[kEach];
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      const int step = i * kThreads + threadIdx.x, row = step < steps ? rows_before(step, rows) : 0;
      const bool is_entry = step < steps && (row == rows || ends[row] != step);
      own_columns[i] = is_entry ? all_columns[step - row] : kEndOfRow;
      own_values[i] = is_entry ? conjugate_if(conjugates, all_values[step - row]) : T{};
    }
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      columns[i * kThreads + threadIdx.x] = own_columns[i];
      values[i * kThreads + threadIdx.x] = own_values[i];
    }
  }

  T values[kLongestPart];
  int columns[kLongestPart];
  unsigned short ends[kLongestPart]; // The step at which each row ends.
};

// Calls `finish` with the sum of each row that ends in these steps, and returns that of the rest.
template <class Sum, class T, class Finish>
__device__ Sum walk(const Path<T>& path, int begin, int end, const T* b, long b_row,
                    Finish finish) {
  constexpr int kAhead = 4; // Loads that are under way together.
  Sum sum = {};
  for (int step = begin; step < end; step += kAhead) {
    int columns[kAhead];
    Sum factors[kAhead];
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      columns[i] = step + i < end ? path.columns[step + i] : kNothing;
      if (columns[i] >= 0) factors[i] = *reinterpret_cast<const Sum*>(b + columns[i] * b_row);
    }
#pragma unroll
    for (int i = 0; i < kAhead; ++i) {
      if (columns[i] >= 0) {
        sum.add(path.values[step + i], factors[i]);
      } else if (columns[i] == kEndOfRow) {
        finish(sum);
        sum = {};
      }
    }
  }
  return sum;
}

} // namespace

template <class T, bool kIsPacked>
__global__ void csr_dense_product(Csr a, const int* offsets, const int* columns, const T* values,
                                  const int* cut_rows, int part, int lane_bits, T* carries,
                                  const T* b, T* c, DenseOperands dense, T alpha, const T* alpha_at,
                                  T beta, const T* beta_at) {
  constexpr int kWidth = kIsPacked ? kPacked<T> : 1;
  using Sum = Pack<T, kWidth>;
  __shared__ Path<T> path;
  // What each group has of the row that it starts in, if that ends there, and of its last row.
  __shared__ Sum heads[kThreads], tails[kThreads];
  __shared__ unsigned short group_rows[kThreads + 1];
  const int t = threadIdx.x, groups = kThreads >> lane_bits, group = t >> lane_bits;
  const long tile = blockIdx.x;
  const int first_row = cut_rows[tile], rows = cut_rows[tile + 1] - first_row;
  const int first = tile * part - first_row, piece = part / kThreads << lane_bits;
  const int steps = min((long)part, (long)a.rows + a.count - tile * part);
  for (int i = t; i < rows; i += kThreads) path.ends[i] = offsets[first_row + 1 + i] - first + i;
  __syncthreads();
  path.load(columns + first, values + first, a.conjugates, steps, rows);
  if (t < groups) group_rows[t] = path.rows_before(t * piece, rows);
  if (t == 0) group_rows[groups] = rows;
  __syncthreads();

  const int column = ((blockIdx.y << lane_bits) + t - (group << lane_bits)) * kWidth;
  const bool is_inside = column < dense.columns;
  const int start = group_rows[group];
  int row = start;
  c += first_row * dense.out.row + column * dense.out.column;
  alpha = scalar(alpha, alpha_at);
  beta = scalar(beta, beta_at);
  tails[t] = walk<Sum>(path, group * piece, is_inside ? min(steps, (group + 1) * piece) : 0,
                       b + column, dense.in.row, [&](const Sum& sum) {
                         if (row == start)
                           heads[t] = sum;
                         else
                           sum.store(c + row * dense.out.row, alpha, beta);
                         ++row;
                       });
  __syncthreads();

  const bool is_last = group == groups - 1;
  if (!is_inside || (row == start && !is_last)) return;
  Sum sum = row > start ? heads[t] : tails[t];
  for (int back = 1; back <= group && group_rows[group - back + 1] == start; ++back)
    sum.add(tails[t - (back << lane_bits)]);
  if (row > start) {
    sum.store(c + start * dense.out.row, alpha, beta);
    sum = tails[t];
  }
  if (is_last) *reinterpret_cast<Sum*>(carries + tile * dense.columns + column) = sum;
}
CUPORT_EACH_NUMBER_WITH_FLAG(csr_dense_product)

// The first part that carries into a row adds the carries of all, in their order.
template <class T>
__global__ void add_carries(const int* offsets, int rows, const int* cut_rows, int part, int parts,
                            const T* carries, T* c, Steps c_steps, int n, T alpha,
                            const T* alpha_at) {
  const long own = thread_number() / n, column = thread_number() % n;
  if (own >= parts) return;
  const int row = cut_rows[own + 1];
  if (row >= rows || (own > 0 && cut_rows[own] == row)) return;
  const long end = ((unsigned)offsets[row + 1] + row) / part;
  T sum{};
#pragma unroll 8
  for (long each = own; each < end; ++each) sum = sum + carries[each * n + column];
  T* const target = &c[row * c_steps.row + column * c_steps.column];
  *target = *target + scalar(alpha, alpha_at) * sum;
}
CUPORT_EACH_NUMBER(add_carries)

__global__ void rows_of_blocks(const int* offsets, Csr c, int entries_of_block, int blocks,
                               int* block_rows) {
  const long block = thread_number();
  if (block <= blocks)
    block_rows[block] = last_within(offsets, c.offsets, c.rows - 1, block * entries_of_block, 0);
}

template <class T, bool kIsPacked>
__global__ void sampled_product(Csr c, const int* major, const int* minor, T* values,
                                const int* block_rows, int lane_bits, const T* a, Steps a_steps,
                                const T* b, Steps b_steps, int k, T alpha, const T* alpha_at,
                                T beta, const T* beta_at) {
  constexpr int kWidth = kIsPacked ? kPacked<T> : 1, kMost = kSampled * kThreads;
  using Factors = Pack<T, kWidth>;
  __shared__ int rows[kMost], columns[kMost];
  __shared__ T sums[kMost];
  const int t = threadIdx.x, lanes = 1 << lane_bits, entries = kMost >> lane_bits;
  const long first = (long)blockIdx.x * entries;
  for (int i = t; i < entries; i += kThreads) {
    const long entry = min(first + i, c.count - 1L); // Past the end they repeat the last.
    columns[i] = index_at(minor, c.columns, entry);
    if (block_rows) {
      const int low = block_rows[blockIdx.x], high = block_rows[blockIdx.x + 1];
      rows[i] = low + last_within(major + ((long)low << c.offsets.shift), c.offsets, high - low,
                                  entry, 0);
    } else {
      rows[i] = index_at(major, c.offsets, entry);
    }
  }
  __syncthreads();

  const T *left[kSampled], *right[kSampled];
  T own[kSampled];
#pragma unroll
  for (int j = 0; j < kSampled; ++j) {
    const int i = (j * kThreads + t) >> lane_bits;
    left[j] = a + rows[i] * a_steps.row;
    right[j] = b + columns[i] * b_steps.row;
    own[j] = T{};
  }
#pragma unroll 1
  for (long i = (t & (lanes - 1)) * kWidth; i < k; i += lanes * kWidth) {
    const long in_a = kIsPacked ? i : i * a_steps.column, in_b = kIsPacked ? i : i * b_steps.column;
#pragma unroll
    for (int j = 0; j < kSampled; ++j) {
      const Factors x = *reinterpret_cast<const Factors*>(left[j] + in_a);
      const Factors y = *reinterpret_cast<const Factors*>(right[j] + in_b);
#pragma unroll
      for (int part = 0; part < kWidth; ++part) own[j] = own[j] + x.at[part] * y.at[part];
    }
  }
#pragma unroll
  for (int j = 0; j < kSampled; ++j) sums[j * kThreads + t] = own[j];
  __syncthreads();

  for (int i = t; i < entries && first + i < c.count; i += kThreads) {
    T sum{};
    // Threads that would meet in a bank start at other lanes.
    const int start = i >> (5 - lane_bits);
    for (int lane = 0; lane < lanes; ++lane)
      sum = sum + sums[i * lanes + ((start + lane) & (lanes - 1))];
    update(&values[first + i], scalar(alpha, alpha_at) * sum, scalar(beta, beta_at));
  }
}
CUPORT_EACH_NUMBER_WITH_FLAG(sampled_product)

} // namespace cuport::sparse
