// The largest element of each row of a matrix, and of the whole.

// Each thread walks along a row, so neighbouring threads load from addresses that are far apart.
__global__ void row_maxima(int rows, int columns, const float* matrix, float* maxima) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  float largest = matrix[row * columns];
  for (int column = 1; column < columns; ++column)
    largest = fmaxf(largest, matrix[row * columns + column]);
  maxima[row] = largest;
}

// Each block takes a row. Its threads load side by side, then halve their candidates until one is
// left. The block may have any size.
__global__ void tree_maxima(int columns, const float* matrix, float* maxima) {
  extern __shared__ float candidates[];
  const int thread = threadIdx.x;
  const int threads = blockDim.x;
  const float* row = matrix + blockIdx.x * columns;

  float largest = row[0];
  for (int column = thread; column < columns; column += threads)
    largest = fmaxf(largest, row[column]);
  candidates[thread] = largest;
  for (int left = threads; left > 1; left = (left + 1) / 2) {
    __syncthreads();
    const int partner = thread + (left + 1) / 2;
    if (partner < left) candidates[thread] = fmaxf(candidates[thread], candidates[partner]);
  }
  if (thread == 0) maxima[blockIdx.x] = candidates[0];
}

// `maxima` gets one value for each row, and then the largest of those.
void launch_matrix_max(bool tree, int threads, int rows, int columns, const float* matrix,
                       float* maxima) {
  const size_t shared_bytes = threads * sizeof(float);
  if (tree)
    tree_maxima<<<rows, threads, shared_bytes>>>(columns, matrix, maxima);
  else
    row_maxima<<<(rows + threads - 1) / threads, threads>>>(rows, columns, matrix, maxima);
  tree_maxima<<<1, threads, shared_bytes>>>(rows, maxima, maxima + rows);
}
