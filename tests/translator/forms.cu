// The portable form that each kernel must get: the cheapest that is right. Its name says which.
__shared__ float tile[256];

__device__ float warp_sum(float value) {
  for (int gap = 16; gap > 0; gap /= 2) value += __shfl_down_sync(~0u, value, gap);
  return value;
}

struct Problem {
  int size;
  __device__ int tiles() const { return (size + 255) / 256; }
};

__global__ void as_written_uniform_exit(float* out, int n) {
  if (blockIdx.x >= n) return;
  __syncthreads();
  if (threadIdx.x >= n) return;
  out[threadIdx.x] = 1;
}

__global__ void as_written_loaded_bounds(const int* starts, const Problem problem, float* out) {
  for (int i = starts[blockIdx.x]; i < problem.tiles(); ++i) {
    __syncthreads();
    if (threadIdx.x > i) continue;
    out[i * 1024 + threadIdx.x] += 1;
  }
}

__global__ void as_written_variable_reused(float* out, int n) {
  int i = threadIdx.x;
  out[i] = 0;
  for (i = 0; i < n; ++i) __syncthreads();
  while (__syncthreads_or(out[threadIdx.x]++ < n)) continue;
}

__global__ void active_flag_early_exit(float* out, int n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
  out[threadIdx.x] = 1;
}

__global__ void active_flag_block_sum(float* out) {
  const float sum = warp_sum(out[threadIdx.x]);
  if (threadIdx.x % 32 == 0) tile[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) out[threadIdx.x] = warp_sum(tile[threadIdx.x]);
}

__global__ void active_flag_row_for_each_warp(float* out, int rows) {
  for (int row = threadIdx.x / 32; row < rows; row += 8) out[row] = warp_sum(out[row]);
}

__global__ void resumable_barrier_in_both_arms(float* out) {
  if (threadIdx.x % 2) {
    __syncthreads();
    out[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}

__global__ void resumable_shuffle_in_both_arms(float* out) {
  out[threadIdx.x] = threadIdx.x % 2 ? __shfl_sync(~0u, 1.0f, 0) : __shfl_sync(~0u, 2.0f, 1);
}

__global__ void resumable_work_after_skipping(float* out, int n) {
  if (threadIdx.x < n) {
    __syncthreads();
    out[threadIdx.x] = tile[n];
  }
  tile[threadIdx.x] = 1;
}

__global__ void as_written_grid_stride(float* data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] = 2 * data[i] + 1;
}

__global__ void as_written_tree_sum(float* out) {
  tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) tile[threadIdx.x] += tile[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[0] = tile[0];
}

__global__ void as_written_column_for_each_thread(float* matrix, int rows, int columns) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (int y = 1; y < rows; ++y) matrix[y * columns + x] += matrix[(y - 1) * columns + x];
}

__global__ void as_written_planes_of_one_array(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  data[i] += data[i + n];
  data[i + n] += data[i + 2 * n];
}

__global__ void as_written_one_thread_alone(float* data, int n) {
  if (threadIdx.x == 0)
    for (int i = 1; i < n; ++i) data[i] += data[i / 2];
}

__global__ void as_written_two_buffers(const float* in, float* out, int n) {
  __shared__ float buffers[2][256];
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    buffers[(k + 1) % 2][threadIdx.x] = in[k * 256 + threadIdx.x];
    for (int i = 0; i < 256; ++i) sum += buffers[k % 2][i];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void as_written_retried_swap(unsigned* largest, const float* in) {
  unsigned seen = *largest, expected;
  do {
    expected = seen;
    seen = atomicCAS(largest, expected, __float_as_uint(fmaxf(in[threadIdx.x], __uint_as_float(expected))));
  } while (seen != expected);
}

__global__ void as_written_work_from_counter(int* next, float* out, int n) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) out[i] = i;
}

__global__ void active_flag_reads_neighbour(float* out) {
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void active_flag_overwrites_what_neighbour_reads(float* out) {
  out[threadIdx.x] = out[threadIdx.x + 1];
}

__global__ void resumable_lock_in_one_bit(unsigned* word) {
  unsigned unlocked;
  do unlocked = *(volatile unsigned*)word & ~1u;
  while (atomicCAS(word, unlocked, unlocked | 1) != unlocked);
  atomicAnd(word, ~1u);
}
