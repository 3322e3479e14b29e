#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {

template <class T>
__global__ void combine(const T* from, Steps from_steps, T* to, Steps to_steps, int rows,
                        int columns, T alpha, const T* alpha_at, T beta, const T* beta_at) {
  const long id = thread_number();
  if (id >= (long)rows * columns) return;
  const bool is_by_columns = to_steps.row == 1;
  const long row = is_by_columns ? id % rows : id / columns;
  const long column = is_by_columns ? id / rows : id % columns;
  const T addend =
      from ? scalar(alpha, alpha_at) * from[row * from_steps.row + column * from_steps.column]
           : T{};
  update(&to[row * to_steps.row + column * to_steps.column], addend, scalar(beta, beta_at));
}
CUPORT_EACH_NUMBER(combine)

template <class T>
__global__ void copy_by_rows(const T* from, Steps steps, bool conjugates, T* to, int rows,
                             int columns) {
  constexpr int kSide = 32;
  __shared__ T square[kSide][kSide + 1];
  const int across = (columns - 1) / kSide + 1, lane = threadIdx.x % kSide;
  const long row = (long)(blockIdx.x / across) * kSide,
             column = (long)(blockIdx.x % across) * kSide;
  for (int i = threadIdx.x / kSide; i < kSide; i += kThreads / kSide)
    if (row + lane < rows && column + i < columns)
      square[lane][i] = from[(row + lane) * steps.row + (column + i) * steps.column];
  __syncthreads();
  for (int i = threadIdx.x / kSide; i < kSide; i += kThreads / kSide)
    if (row + i < rows && column + lane < columns)
      to[(row + i) * columns + column + lane] = conjugate_if(conjugates, square[i][lane]);
}
CUPORT_EACH_NUMBER(copy_by_rows)

template <class T>
__global__ void gather(const T* from, const int* indices, bool conjugates, T* to, int count) {
  const long k = thread_number();
  if (k < count) to[k] = indices[k] < 0 ? T{} : conjugate_if(conjugates, from[indices[k]]);
}
CUPORT_EACH_NUMBER(gather)

template <class T>
__global__ void scatter(const T* values, const int* rows, const int* columns, int count, T* to,
                        Steps steps, bool adds, T alpha, const T* alpha_at) {
  const long k = thread_number();
  if (k >= count) return;
  T* const target = &to[rows[k] * steps.row + (columns ? columns[k] * steps.column : 0)];
  *target = adds ? *target + scalar(alpha, alpha_at) * values[k] : values[k];
}
CUPORT_EACH_NUMBER(scatter)

template <class T>
__global__ void rotate(T* x, const int* indices, int count, T* y, T c, const T* c_at, T s,
                       const T* s_at) {
  const long k = thread_number();
  if (k >= count) return;
  c = scalar(c, c_at);
  s = scalar(s, s_at);
  const T old_x = x[k], old_y = y[indices[k]];
  x[k] = c * old_x + s * old_y;
  y[indices[k]] = c * old_y - s * old_x;
}
CUPORT_EACH_NUMBER(rotate)

template <class T>
__global__ void sparse_dot(const T* x, const int* indices, int count, bool conjugates, const T* y,
                           T* sums) {
  __shared__ T partial[kThreads];
  const int t = threadIdx.x;
  T sum{};
  for (long k = thread_number(); k < count; k += (long)gridDim.x * kThreads)
    sum = sum + (y ? conjugate_if(conjugates, x[k]) * y[indices[k]] : x[k]);
  for (int half = kThreads / 2; half > 0; half /= 2) {
    if (t >= half && t < 2 * half) partial[t] = sum;
    __syncthreads();
    if (t < half) sum = sum + partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = sum;
}
CUPORT_EACH_NUMBER(sparse_dot)

template <class T>
__global__ void find_nonzeros(const T* dense, Steps steps, int rows, int columns, int* starts,
                              T* values, int* entry_rows, Coding row_coding, int* entry_columns,
                              Coding column_coding) {
  __shared__ long places[kThreads];
  __shared__ unsigned char lengths[kThreads], flags[kChunk][kThreads + 4];
  const int t = threadIdx.x;
  const long id = thread_number(), chunks = ((long)columns + kChunk - 1) / kChunk;
  const bool is_by_columns = steps.row == 1, exists = id < rows * chunks;
  const long row = is_by_columns ? id % rows : id / chunks;
  const long chunk = is_by_columns ? id / rows : id % chunks;
  places[t] = row * steps.row + chunk * kChunk * steps.column;
  lengths[t] = exists ? min(columns - chunk * kChunk, (long)kChunk) : 0;
  __syncthreads();
  // The block looks at its chunks together, so that neighbouring threads read neighbouring memory.
#pragma unroll 8
  for (int turn = 0; turn < kChunk; ++turn) {
    const int owner = is_by_columns ? t : (turn * kThreads + t) / kChunk;
    const int i = is_by_columns ? turn : t % kChunk;
    flags[i][owner] = !is_zero(i < lengths[owner] ? dense[places[owner] + i * steps.column] : T{});
  }
  __syncthreads();
  unsigned found = 0;
#pragma unroll
  for (int i = 0; i < kChunk; ++i) found |= (unsigned)flags[i][t] << i;
  if (exists && !values) starts[row * chunks + chunk] = __popc(found);
  if (!exists || !values) return;
  for (int next = starts[row * chunks + chunk]; found != 0; found &= found - 1, ++next) {
    const int i = __ffs(found) - 1;
    values[next] = dense[places[t] + i * steps.column];
    set_index(entry_columns, column_coding, next, (int)(chunk * kChunk + i));
    if (entry_rows) set_index(entry_rows, row_coding, next, (int)row);
  }
}
CUPORT_EACH_NUMBER(find_nonzeros)

__global__ void starts_of_rows(const int* starts, int chunks, int rows, bool as_lengths, int* to,
                               Coding coding) {
  const long row = thread_number();
  if (row > rows || (row == rows && as_lengths)) return;
  const int start = starts[row * chunks];
  set_index(to, coding, row, as_lengths ? starts[(row + 1) * chunks] - start : start);
}

} // namespace cuport::sparse
