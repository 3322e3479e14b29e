// y = A x for a sparse matrix in compressed rows: row r has the entries from starts[r] up to
// starts[r + 1].

// Neighbouring threads load from different rows.
__global__ void spmv_thread(int rows, const int* starts, const int* columns, const float* values,
                            const float* x, float* y) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  const int end = starts[row + 1];
  float sum = 0.0f;
  for (int i = starts[row]; i < end; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

constexpr int kWarp = 32;

// A warp's lanes load one row side by side, and add their sums with shuffles.
__global__ void spmv_warp(int rows, const int* starts, const int* columns, const float* values,
                          const float* x, float* y) {
  const int row = blockIdx.x * (blockDim.x / kWarp) + threadIdx.x / kWarp;
  const int lane = threadIdx.x % kWarp;
  if (row >= rows) return;

  const int end = starts[row + 1];
  float sum = 0.0f;
  for (int i = starts[row] + lane; i < end; i += kWarp) sum += values[i] * x[columns[i]];
#pragma unroll
  for (int reach = kWarp / 2; reach > 0; reach /= 2) sum += __shfl_down_sync(~0u, sum, reach);
  if (lane == 0) y[row] = sum;
}

// With `by_warp`, `threads` is a multiple of 32.
void launch_spmv(bool by_warp, int threads, int rows, const int* starts, const int* columns,
                 const float* values, const float* x, float* y) {
  const int rows_in_block = by_warp ? threads / kWarp : threads;
  const int blocks = (rows + rows_in_block - 1) / rows_in_block;
  if (by_warp)
    spmv_warp<<<blocks, threads>>>(rows, starts, columns, values, x, y);
  else
    spmv_thread<<<blocks, threads>>>(rows, starts, columns, values, x, y);
}
