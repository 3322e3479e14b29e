// Transposes of a row-major matrix, and the plain copy that none of them can beat.

constexpr int kTile = 32;
constexpr int kStep = 8; // A block has this many rows of threads.

// Moves the same bytes with the same blocks, and turns nothing.
__global__ void copy_matrix(int rows, int columns, const float* in, float* out) {
  const int column = blockIdx.x * kTile + threadIdx.x;
  float values[kTile / kStep];
#pragma unroll
  for (int i = 0; i < kTile / kStep; ++i) {
    const int row = blockIdx.y * kTile + threadIdx.y + i * kStep;
    values[i] = row < rows && column < columns ? in[row * columns + column] : 0.0f;
  }
#pragma unroll
  for (int i = 0; i < kTile / kStep; ++i) {
    const int row = blockIdx.y * kTile + threadIdx.y + i * kStep;
    if (row < rows && column < columns) out[row * columns + column] = values[i];
  }
}

// Neighbouring threads load from one row, and store to as many rows as there are threads.
__global__ void transpose_naive(int rows, int columns, const float* in, float* out) {
  const int column = blockIdx.x * kTile + threadIdx.x;
#pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int row = blockIdx.y * kTile + threadIdx.y + i;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
  }
}

// A tile turns in shared memory, so that loads and stores both run along rows. Without a column of
// padding, each of the tile's columns lies in a single bank.
template <int kPadding>
__global__ void transpose_tiled(int rows, int columns, const float* in, float* out) {
  __shared__ float tile[kTile][kTile + kPadding];
  const int x = threadIdx.x;
  const int first_row = blockIdx.y * kTile;
  const int first_column = blockIdx.x * kTile;

#pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = threadIdx.y + i;
    if (first_row + y < rows && first_column + x < columns)
      tile[y][x] = in[(first_row + y) * columns + first_column + x];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kTile; i += kStep) {
    const int y = threadIdx.y + i;
    if (first_column + y < columns && first_row + x < rows)
      out[(first_column + y) * rows + first_row + x] = tile[x][y];
  }
}

static void launch(void (*kernel)(int, int, const float*, float*), int rows, int columns,
                   const float* in, float* out) {
  const dim3 grid((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  kernel<<<grid, dim3(kTile, kStep)>>>(rows, columns, in, out);
}

void launch_copy_matrix(int rows, int columns, const float* in, float* out) {
  launch(copy_matrix, rows, columns, in, out);
}

void launch_transpose_naive(int rows, int columns, const float* in, float* out) {
  launch(transpose_naive, rows, columns, in, out);
}

void launch_transpose_tiled(bool padded, int rows, int columns, const float* in, float* out) {
  launch(padded ? transpose_tiled<1> : transpose_tiled<0>, rows, columns, in, out);
}
