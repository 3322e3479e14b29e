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
    out[i] += 1;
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
